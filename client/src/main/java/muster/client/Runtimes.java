package muster.client;

import java.util.ArrayList;
import java.util.List;
import muster.client.driver.Drivers;
import muster.client.driver.exec.Chroots;
import muster.client.driver.exec.ExecDriver;
import muster.client.driver.exec.JavaProgram;
import muster.client.driver.exec.PlainProgram;
import muster.client.driver.process.Processes;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.os.ExitWatcher;
import muster.client.os.Parts;
import muster.client.task.hook.AllocationHook;
import muster.client.task.hook.Hooks;
import muster.client.task.hook.TaskHook;
import muster.client.volume.StickyDisk;
import muster.client.volume.VolumeMounts;

/** A client's drivers, and the hooks that give their tasks disks, volumes, networks and images. */
final class Runtimes {
    private final Drivers drivers;
    private final TaskHook.Factory volumes;

    Runtimes(ClientSettings client, ExitWatcher exits, Parts parts) {
        RuntimeSettings settings = client.runtime();
        volumes = VolumeMounts.of(settings.hostVolumes());
        Processes processes = parts.own(new Processes(exits, settings.cgroupParent()));
        Chroots chroots = new Chroots(settings.chrootContents());
        drivers = parts.own(new Drivers(
                List.of(
                        new RawExecDriver(settings.rawExec(), processes),
                        new ExecDriver(new PlainProgram(), settings.exec(), chroots, processes),
                        new ExecDriver(new JavaProgram(), settings.java(), chroots, processes)),
                client::allowsDriver));
    }

    Drivers drivers() {
        return drivers;
    }

    /** Puts its own hooks around the others: a task's config may depend on what they render. */
    Hooks around(List<AllocationHook.Factory> allocationHooks, List<TaskHook.Factory> taskHooks) {
        List<AllocationHook.Factory> forAllocations = new ArrayList<>(List.of(StickyDisk::forAllocation));
        forAllocations.addAll(allocationHooks);
        List<TaskHook.Factory> forTasks = new ArrayList<>(List.of(volumes));
        forTasks.addAll(taskHooks);
        return new Hooks(forAllocations, forTasks);
    }
}
