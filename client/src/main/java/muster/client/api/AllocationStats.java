package muster.client.api;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import muster.client.allocation.AllocationView;
import muster.client.driver.TaskHandle;
import muster.client.os.ProcessTable;
import muster.client.os.Threads;
import muster.protocol.allocation.TaskState;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.field.Field;

/** What running tasks use, measured when asked. CPU rates cover the time since the last question, or else the start. */
public final class AllocationStats {
    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(500);
    /** An average over more than this says little about the present. */
    private static final Duration LONGEST_WINDOW = Duration.ofSeconds(10);

    record MemoryStats(@Field(json = "RSS") long rss, long swap, long usage, List<String> measured) {}

    /** Percentages are of one core; {@code totalTicks} is in MHz. */
    record CpuStats(double systemMode, double userMode, double percent, double totalTicks, List<String> measured) {}

    record ResourceUsage(MemoryStats memoryStats, CpuStats cpuStats) {}

    record OfTask(ResourceUsage resourceUsage, long timestamp) {}

    record OfAllocation(ResourceUsage resourceUsage, SortedMap<String, OfTask> tasks, long timestamp) {}

    /** {@code rate} holds the present memory, and the CPU time spent in each second. */
    private record Reading(Instant time, Duration window, TaskHandle.Usage total, TaskHandle.Usage rate) {}

    private final double coreMhz;
    /** An entry goes when its run does. */
    private final Map<TaskHandle, Reading> readings = new WeakHashMap<>();

    public AllocationStats(NodeInfo node) {
        coreMhz = (double) node.total().cpuMhz() / node.cpuCores();
    }

    /**
     * Watches for a moment if nobody has asked lately. That moment also serves to read the node's other allocations, so a
     * caller that goes through them all need not wait for each.
     */
    OfAllocation measureNow(AllocationView allocation, Predicate<String> chosen, Supplier<List<AllocationView>> all) {
        ProcessTable processes = ProcessTable.scan();
        measure(allocation, processes, any -> true);
        if (isRecent(allocation)) {
            return measure(allocation, processes, chosen);
        }
        long due = System.nanoTime() + SHORTEST_WINDOW.toNanos();
        all.get().stream()
                .takeWhile(other -> System.nanoTime() - due < 0)
                .filter(other -> !other.id().equals(allocation.id()))
                .forEach(other -> measure(other, processes, any -> true));
        Threads.pause(Duration.ofNanos(Math.max(0, due - System.nanoTime())).plusMillis(1));
        return measure(allocation, ProcessTable.scan(), chosen);
    }

    private synchronized boolean isRecent(AllocationView allocation) {
        return allocation.running().values().stream()
                .map(readings::get)
                .allMatch(reading -> reading != null && reading.window().compareTo(LONGEST_WINDOW) <= 0);
    }

    synchronized OfAllocation measure(AllocationView allocation, ProcessTable processes, Predicate<String> chosen) {
        Instant now = Instant.now();
        long timestamp = ChronoUnit.NANOS.between(Instant.EPOCH, now);
        SortedMap<String, OfTask> tasks = new TreeMap<>();
        TaskHandle.Usage sum = TaskHandle.Usage.NONE;
        for (Map.Entry<String, TaskHandle> task : allocation.running().entrySet()) {
            if (chosen.test(task.getKey())) {
                TaskState state = allocation.report().tasks().get(task.getKey());
                Instant started = requireNonNullElse(state == null ? null : state.startedAt(), now);
                TaskHandle.Usage rate =
                        read(task.getValue(), processes, started, now).rate();
                tasks.put(task.getKey(), new OfTask(render(rate), timestamp));
                sum = sum.plus(rate);
            }
        }
        return new OfAllocation(render(sum), tasks, timestamp);
    }

    private Reading read(TaskHandle task, ProcessTable processes, Instant started, Instant now) {
        Reading last = readings.getOrDefault(
                task, new Reading(started, Duration.ZERO, TaskHandle.Usage.NONE, TaskHandle.Usage.NONE));
        Duration window = Duration.between(last.time(), now);
        if (readings.containsKey(task) && window.compareTo(SHORTEST_WINDOW) < 0) {
            return last;
        }
        TaskHandle.Usage total = task.usage(processes);
        Reading reading = new Reading(
                now,
                window,
                total,
                new TaskHandle.Usage(
                        total.residentBytes(),
                        total.swapBytes(),
                        perSecond(total.userTime().minus(last.total().userTime()), window),
                        perSecond(total.systemTime().minus(last.total().systemTime()), window)));
        readings.put(task, reading);
        return reading;
    }

    /** Time spent falls when a process that nobody waited for ends. */
    private static Duration perSecond(Duration spent, Duration window) {
        return spent.isNegative() ? Duration.ZERO : spent.multipliedBy(1000).dividedBy(Math.max(1, window.toMillis()));
    }

    private ResourceUsage render(TaskHandle.Usage rate) {
        double user = rate.userTime().toNanos() / 1e7;
        double system = rate.systemTime().toNanos() / 1e7;
        return new ResourceUsage(
                new MemoryStats(rate.residentBytes(), rate.swapBytes(), rate.residentBytes(), List.of("RSS", "Swap")),
                new CpuStats(
                        system,
                        user,
                        user + system,
                        (user + system) / 100 * coreMhz,
                        List.of("System Mode", "User Mode", "Percent")));
    }
}
