package muster.client.driver.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import muster.client.cgroup.Cgroup;
import muster.client.cgroup.Cgroups;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.os.ExitWatcher;
import muster.client.os.Folders;
import muster.client.os.Invocation;
import muster.client.os.Namespaces;
import muster.client.os.ProcessId;
import muster.client.os.Sweeper;
import muster.client.os.UnixUser;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and finds again the tasks of the drivers that run plain processes. It looks at the host only when first asked. */
public final class Processes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Processes.class);

    /**
     * What a driver wants run.
     *
     * @param env a command line that ends in the program {@code env}, and on the way confines it
     * @param namespaces those that the driver has given to the thread that calls {@link #start}
     */
    public record Plan(
            List<String> env,
            List<String> command,
            SortedMap<String, String> environment,
            Path folder,
            List<Namespaces.Kind> namespaces,
            long oomScore) {}

    /**
     * What the host offers.
     *
     * @param missingTool empty if tasks can be supervised
     * @param whyNoCgroups empty if there are cgroups
     */
    public record Support(String missingTool, @Nullable Cgroups cgroups, String whyNoCgroups) {
        public Map<String, String> attributes() {
            return cgroups == null ? Map.of() : Map.of("os.cgroups.version", cgroups.version());
        }
    }

    private final ExitWatcher exits;
    private final Sweeper sweeper = new Sweeper();
    private final String cgroupParent;
    private @Nullable Support support;

    public Processes(ExitWatcher exits, String cgroupParent) {
        this.exits = exits;
        this.cgroupParent = cgroupParent;
    }

    public synchronized Support support() {
        if (support == null) {
            String missing = Supervisor.missingTool().orElse("");
            try {
                support = new Support(missing, Cgroups.open(cgroupParent), "");
            } catch (IOException e) {
                support = new Support(missing, null, String.valueOf(e.getMessage()));
            }
        }
        return support;
    }

    /** Starts the supervisor in the calling thread's namespaces. The result is to be passed to {@link #supervise}. */
    public ProcessId start(Launch launch, Plan plan) throws IOException {
        Run run = launch.run();
        Cgroups cgroups = support().cgroups();
        Cgroup cgroup = cgroups == null ? null : cgroups.of(run.id());
        Invocation invocation =
                Invocation.through(plan.env(), TreePMap.from(plan.environment()).plus(Supervisor.MARKER, run.id()));
        UnixUser user = launch.user();
        Enclosure enclosure = new Enclosure(
                invocation.launcher(),
                plan.folder().toString(),
                plan.namespaces(),
                cgroup,
                user == null ? -1 : user.uid());
        Supervisor.Task task = new Supervisor.Task(plan.command(), invocation.carried(), plan.oomScore());
        Folders.create(run.folder(), Folders.PRIVATE);
        Enclosure.of(run).write(enclosure);
        try {
            if (cgroups != null && cgroup != null) {
                cgroups.create(cgroup, launch.limits());
            }
            return new Supervisor(run).start(Supervisor.SHELL, launch.stdout(), launch.stderr(), enclosure, task);
        } catch (IOException e) {
            release(enclosure);
            throw e;
        }
    }

    public TaskHandle supervise(Run run, ProcessId supervisor) {
        return new SupervisedTask(new Supervisor(run), supervisor, enclosureOf(run), true, exits, sweeper);
    }

    public Optional<TaskHandle> recover(Run run) {
        Supervisor supervisor = new Supervisor(run);
        Enclosure enclosure = enclosureOf(run);
        ProcessId process = supervisor.process().orElse(null);
        if (process == null) {
            release(enclosure);
            return Optional.empty();
        }
        boolean alive = process.isAlive()
                || supervisor.task().filter(ProcessId::isAlive).isPresent();
        return Optional.of(new SupervisedTask(supervisor, process, enclosure, alive, exits, sweeper));
    }

    /** A run whose record is lost can still be watched and ended. */
    private static @Nullable Enclosure enclosureOf(Run run) {
        try {
            return Enclosure.of(run).read().orElse(null);
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
            return null;
        }
    }

    static void release(@Nullable Enclosure enclosure) {
        Cgroup cgroup = enclosure == null ? null : enclosure.cgroup();
        if (cgroup != null) {
            try {
                cgroup.remove();
            } catch (IOException e) {
                LOG.warn("Cannot remove a task's cgroup: {}", e.getMessage());
            }
        }
    }

    @Override
    public synchronized void close() {
        sweeper.close();
        Cgroups cgroups = support == null ? null : support.cgroups();
        if (cgroups != null) {
            cgroups.close();
        }
    }
}
