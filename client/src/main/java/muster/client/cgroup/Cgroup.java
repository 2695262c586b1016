package muster.client.cgroup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The control group of one run: it limits and counts the run's processes, and none can slip out of it by forking. */
public sealed interface Cgroup permits CgroupV1, CgroupV2 {
    /** CPU is a weight, which matters only while the node is busy. Memory is a limit that kills. */
    record Limits(long cpuMhz, long memoryBytes) {
        private static final long LEAST_SHARES = 2;
        private static final long MOST_SHARES = 262_144;
        private static final long MOST_WEIGHT = 10_000;

        /** On the scale of cgroup v1, which container engines also take. */
        public long shares() {
            return Math.max(LEAST_SHARES, Math.min(MOST_SHARES, cpuMhz));
        }

        /** On the scale of cgroup v2, where 100 stands for v1's 1,024. */
        long weight() {
            return Math.max(1, Math.min(MOST_WEIGHT, Math.round(shares() * 100 / 1024.0)));
        }
    }

    record Usage(long residentBytes, long swapBytes, Duration userTime, Duration systemTime) {}

    /** One for each hierarchy, starting with the one that limits memory. */
    List<Path> folders();

    /** The files into which a process with one thread writes {@code 0} to join. */
    List<Path> entrances();

    void limit(Limits limits) throws IOException;

    /** The file whose line {@code oom_kill} counts the members that the kernel has killed for want of memory. */
    Path memoryEvents();

    Usage usage();

    /** Kills every member in one step, if the kernel can. */
    default void killAtOnce() {}

    /** Those in cgroups that a task has made below its own are included. */
    default List<Integer> members() {
        return ControlFiles.tree(folders().get(0)).stream()
                .flatMap(folder ->
                        ControlFiles.read(folder.resolve("cgroup.procs")).lines())
                .map(Integer::valueOf)
                // Zero stands for a process that the agent's PID namespace does not show.
                .filter(pid -> pid > 0)
                .toList();
    }

    /** Fails while it has members. */
    default void remove() throws IOException {
        for (Path top : folders()) {
            for (Path folder : ControlFiles.tree(top)) {
                Files.deleteIfExists(folder);
            }
        }
    }
}
