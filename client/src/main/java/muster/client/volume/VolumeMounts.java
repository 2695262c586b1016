package muster.client.volume;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.Launch;
import muster.client.task.hook.RecoverableFailure;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskHook;
import muster.protocol.node.HostVolume;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.spec.task.VolumeMount;

/** Turns a task's {@code volume_mount} blocks into mounts of this node's host volumes. */
public final class VolumeMounts implements TaskHook {
    private final SortedMap<String, HostVolume> offered;
    private final TaskContext task;

    private VolumeMounts(SortedMap<String, HostVolume> offered, TaskContext task) {
        this.offered = offered;
        this.task = task;
    }

    /** Throws {@link IllegalArgumentException} if the path of a volume names nothing. */
    public static void requirePresent(SortedMap<String, HostVolume> offered) {
        offered.forEach((name, volume) -> {
            if (!Files.exists(Path.of(volume.path()))) {
                throw new IllegalArgumentException(absence(name, volume));
            }
        });
    }

    public static TaskHook.Factory of(SortedMap<String, HostVolume> offered) {
        requirePresent(offered);
        return task ->
                task.spec().volumeMounts().isEmpty() ? Optional.empty() : Optional.of(new VolumeMounts(offered, task));
    }

    private static String absence(String name, HostVolume volume) {
        return "host_volume \"" + name + "\" has the path " + volume.path() + ", which does not exist";
    }

    /** Fails before anything is downloaded for a task that could not start. */
    @Override
    public CompletableFuture<?> prepare() throws IOException {
        return CompletableFuture.completedFuture(mounts());
    }

    @Override
    public Launch adjust(Launch launch) throws IOException {
        return launch.with(mounts());
    }

    private List<Launch.Mount> mounts() throws IOException {
        List<Launch.Mount> mounts = new ArrayList<>();
        for (VolumeMount mount : task.spec().volumeMounts()) {
            VolumeRequest request = task.work().group().volumes().get(mount.volume());
            String source = request == null ? mount.volume() : request.source();
            HostVolume volume = offered.get(source);
            if (request == null || volume == null) {
                throw new IOException("this node has no host_volume \"" + source + "\"");
            }
            if (!Files.exists(Path.of(volume.path()))) {
                throw new RecoverableFailure(absence(source, volume));
            }
            mounts.add(new Launch.Mount(
                    Path.of(volume.path()),
                    Path.of("/", task.environment().interpolate(mount.destination()))
                            .normalize()
                            .toString(),
                    volume.readOnly() || request.readOnly() || mount.readOnly(),
                    switch (mount.propagationMode()) {
                        case "host-to-task" -> Launch.Propagation.HOST_TO_TASK;
                        case "bidirectional" -> Launch.Propagation.BIDIRECTIONAL;
                        default -> Launch.Propagation.PRIVATE;
                    },
                    mount.selinuxLabel()));
        }
        return mounts;
    }
}
