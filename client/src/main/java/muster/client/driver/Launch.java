package muster.client.driver;

import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import muster.client.cgroup.Cgroup;
import muster.client.os.UnixUser;
import muster.protocol.allocation.Allocation;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.Resources;
import org.jspecify.annotations.Nullable;

/**
 * All that a driver needs to start a task. The configuration and the environment are already interpolated.
 *
 * @param user the host's account to run as, or null for the agent's or the image's
 * @param mounts the volumes that it mounts
 */
public record Launch(
        Run run,
        Subject subject,
        SortedMap<String, ConfigValue> config,
        SortedMap<String, String> environment,
        @Nullable UnixUser user,
        Path taskFolder,
        Path sharedFolder,
        Path stdout,
        Path stderr,
        List<Mount> mounts,
        TaskNetwork network) {
    private static final long MIB = 1024 * 1024;

    /** The task as its job describes it, and where it was placed. */
    public record Subject(NodeInfo node, Allocation allocation, JobSpec job, TaskSpec task) {}

    /**
     * Something of the host, shown to the task.
     *
     * @param target a path among the task's files, taken from their root
     */
    public record Mount(Path source, String target, boolean readOnly, Propagation propagation, String selinuxLabel) {
        public Mount(Path source, String target, boolean readOnly) {
            this(source, target, readOnly, Propagation.PRIVATE, "");
        }
    }

    /** Who sees what is later mounted below a mount. */
    public enum Propagation {
        PRIVATE,
        HOST_TO_TASK,
        BIDIRECTIONAL
    }

    public Cgroup.Limits limits() {
        Resources resources = subject.task().resources();
        NodeInfo node = subject.node();
        long ofCores = resources.cores() * node.total().cpuMhz() / Math.max(1, node.cpuCores());
        int mostMb = subject.allocation().claim().memoryMaxMb(resources);
        long memoryMb = Math.max(resources.memoryMb(), mostMb < 0 ? node.total().memoryMb() : mostMb);
        return new Cgroup.Limits(Math.max(resources.cpu(), ofCores), memoryMb * MIB);
    }

    public Launch with(List<Mount> mounted) {
        return new Launch(
                run, subject, config, environment, user, taskFolder, sharedFolder, stdout, stderr, mounted, network);
    }

    public Launch with(TaskNetwork joined) {
        return new Launch(
                run, subject, config, environment, user, taskFolder, sharedFolder, stdout, stderr, mounts, joined);
    }
}
