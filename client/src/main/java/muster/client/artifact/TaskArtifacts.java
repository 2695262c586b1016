package muster.client.artifact;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.run.Attempt;
import muster.client.state.StateFile;
import muster.client.task.TaskEvents;
import muster.client.task.hook.RecoverableFailure;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.task.hook.TaskHook;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.ArtifactSource;
import org.jspecify.annotations.Nullable;

/** Fetches a task's artifacts, in order, before its first run. One that is in place is not fetched for later runs. */
public final class TaskArtifacts implements TaskHook {
    /** Says that an artifact is in place, and names a file of it. */
    record Fetched(String sample) {}

    private final TaskContext task;
    private final ArtifactSettings settings;
    private final Agenda agenda;
    private volatile @Nullable Attempt latest;

    private TaskArtifacts(TaskContext task, ArtifactSettings settings, Agenda agenda) {
        this.task = task;
        this.settings = settings;
        this.agenda = agenda;
    }

    public static TaskHook.Factory factory(ArtifactSettings settings, Agenda agenda) {
        return task -> task.spec().artifacts().isEmpty()
                ? Optional.empty()
                : Optional.of(new TaskArtifacts(task, settings, agenda));
    }

    @Override
    public CompletableFuture<?> prepare() {
        Attempt attempt = new Attempt();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        latest = attempt;
        var unused = done.whenComplete((fetched, failure) -> attempt.abort("the task was stopped"));
        agenda.offload(() -> {
            try {
                fetchAll(attempt);
                done.complete(true);
            } catch (IOException | RuntimeException e) {
                done.completeExceptionally(e);
            }
        });
        return done;
    }

    @Override
    public void close() {
        Attempt attempt = latest;
        if (attempt != null) {
            attempt.abort("the task was stopped");
        }
    }

    /** Synchronized, since an aborted try may still be clearing the staging folder. */
    private synchronized void fetchAll(Attempt attempt) throws IOException {
        List<Artifact> artifacts = task.spec().artifacts();
        boolean announced = false;
        for (int at = 0; at < artifacts.size(); at++) {
            StateFile<Fetched> state = new StateFile<>(task.stateFolder().resolve("artifact-" + at), Fetched.class);
            if (isInPlace(state)) {
                continue;
            }
            if (!announced) {
                announced = true;
                task.emit(TaskEvents.event("Downloading Artifacts", "Client is downloading artifacts", Map.of()));
            }
            state.write(new Fetched(fetch(artifacts.get(at), attempt).toString()));
        }
    }

    /** The secrets are in memory, and do not outlive a reboot. Nor may a mark outlive a loss of power. */
    private boolean isInPlace(StateFile<Fetched> state) {
        try {
            return state.read()
                    .map(fetched -> Path.of(fetched.sample()))
                    .filter(sample ->
                            !task.folder().isSecret(sample) || Files.exists(sample, LinkOption.NOFOLLOW_LINKS))
                    .isPresent();
        } catch (IOException damaged) {
            return false;
        }
    }

    private Path fetch(Artifact artifact, Attempt attempt) throws RecoverableFailure {
        try {
            return new Fetch(artifact, task, settings, agenda, attempt).run();
        } catch (IOException | RuntimeException e) {
            String cause =
                    attempt.explain(e instanceof FileSystemException ? new IOException(TaskFiles.explain(e)) : e);
            String problem = "Cannot fetch %s: %s"
                    .formatted(ArtifactSource.shown(task.environment().interpolate(artifact.source())), cause);
            throw new RecoverableFailure(
                    TaskEvents.event("Failed Artifact Download", problem, Map.of("download_error", problem)));
        }
    }
}
