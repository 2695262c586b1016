package muster.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import muster.client.allocation.AllocationFolder;
import muster.client.driver.Drivers;
import muster.client.driver.docker.DockerDriver;
import muster.client.driver.exec.Chroots;
import muster.client.driver.exec.ExecDriver;
import muster.client.driver.exec.JavaProgram;
import muster.client.driver.exec.PlainProgram;
import muster.client.driver.process.Processes;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.network.Networks;
import muster.client.node.NodeDescription;
import muster.client.os.ExitWatcher;
import muster.client.os.Parts;
import muster.client.task.TaskEnvironment;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import muster.client.task.hook.Hooks;
import muster.client.task.hook.TaskHook;
import muster.client.volume.StickyDisk;
import muster.client.volume.VolumeMounts;
import muster.protocol.node.NodeInfo;
import org.pcollections.TreePMap;

/** A client's drivers, and the hooks that give their tasks disks, volumes, networks and images. */
final class Runtimes {
    private final Drivers drivers;
    private final TaskHook.Factory volumes;
    private final ClientSettings client;
    private final DockerDriver docker;
    private final Networks networks;

    Runtimes(ClientSettings client, ExitWatcher exits, Parts parts) throws IOException {
        this.client = client;
        RuntimeSettings settings = client.runtime();
        volumes = VolumeMounts.of(settings.hostVolumes());
        Processes processes = parts.own(new Processes(exits, settings.cgroupParent()));
        Chroots chroots = new Chroots(settings.chrootContents());
        docker = parts.own(new DockerDriver(settings.docker(), client.stateDir().toRealPath(), exits));
        networks = parts.own(new Networks(settings.network(), docker.networkHolder()));
        drivers = parts.own(new Drivers(
                List.of(
                        docker,
                        new RawExecDriver(settings.rawExec(), processes),
                        new ExecDriver(new PlainProgram(), settings.exec(), chroots, processes),
                        new ExecDriver(new JavaProgram(), settings.java(), chroots, processes)),
                client::allowsDriver));
    }

    Drivers drivers() {
        return drivers;
    }

    /** Tells the node what it can run, now and whenever that changes. */
    void describeTo(NodeDescription node) {
        Runnable describe = () -> node.describe(
                drivers.health(), TreePMap.from(drivers.attributes()).plusAll(networks.attributes()));
        describe.run();
        drivers.watch(describe);
    }

    /** Puts its own hooks around the others: a task's config may depend on what they render. */
    Hooks around(Supplier<NodeInfo> node, List<TaskHook.Factory> taskHooks) {
        boolean containers = client.allowsDriver(DockerDriver.NAME);
        AllocationHook.Factory network = new AllocationHook.Factory() {
            @Override
            public Optional<AllocationHook> forAllocation(Work work, AllocationFolder folder, Path state) {
                return networks.forAllocation(
                        work,
                        state,
                        containers
                                && work.group().tasks().stream()
                                        .anyMatch(task -> task.driver().equals(DockerDriver.NAME)),
                        text -> TaskEnvironment.ofGroup(work, folder, node.get(), client.region())
                                .interpolate(text));
            }

            @Override
            public void abandon(String allocationId, Path state) throws IOException {
                networks.abandon(allocationId, state);
            }
        };
        List<AllocationHook.Factory> forAllocations = new ArrayList<>(List.of(StickyDisk::forAllocation, network));
        List<TaskHook.Factory> forTasks = new ArrayList<>(List.of(volumes));
        forTasks.addAll(taskHooks);
        if (containers) {
            forTasks.add(docker::imageHook);
        }
        return new Hooks(forAllocations, forTasks);
    }
}
