package muster.http.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.Placement;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.evaluation.PlanPreview.GroupChanges;
import muster.protocol.evaluation.Trigger;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobType;

/** The parts from which {@link Narrator} makes its sentences. */
final class Phrases {
    private static final Duration REPORT_DELAY = Duration.ofSeconds(5);

    private Phrases() {}

    static String count(long amount, String noun) {
        return amount + " " + noun + (amount == 1 ? "" : "s");
    }

    static String list(List<String> parts) {
        int last = parts.size() - 1;
        return last < 1
                ? String.join("", parts)
                : String.join(", ", parts.subList(0, last)) + " and " + parts.get(last);
    }

    static String wanted(JobType type, GroupSpec group) {
        return type == JobType.SYSTEM || type == JobType.SYSBATCH
                ? "group %s on every node".formatted(group.name())
                : "%s of group %s".formatted(count(group.count(), "allocation"), group.name());
    }

    static String reason(Trigger trigger) {
        return switch (trigger) {
            case JOB_REGISTER -> "the job was submitted";
            case JOB_DEREGISTER -> "the job was stopped";
            case PERIODIC_JOB -> "its schedule was due";
            case NODE_UPDATE -> "a node changed";
            case NODE_DRAIN -> "a node is draining";
            case ALLOC_STOP -> "a user stopped an allocation";
            case ALLOC_FAILURE -> "an allocation failed";
            case DEPLOYMENT_WATCHER -> "its deployment moved on";
            case QUEUED_ALLOCS -> "allocations are waiting for room";
            case PREEMPTION -> "an allocation was evicted";
            case JOB_SCALING -> "the job was scaled";
            case FAILED_FOLLOW_UP -> "an earlier evaluation failed";
            case MAX_DISCONNECT_TIMEOUT -> "a node is disconnected, and may not return in time";
            case RECONNECT -> "a node reconnected";
            case ALLOC_RESCHEDULE -> "a failed allocation is to be replaced";
        };
    }

    static String plan(Collection<GroupChanges> groups) {
        List<String> parts = new ArrayList<>();
        addSum(parts, groups, GroupChanges::place, "placement");
        addSum(parts, groups, GroupChanges::destructive, "replacement");
        addSum(parts, groups, GroupChanges::migrate, "migration");
        addSum(parts, groups, GroupChanges::inPlace, "in-place update");
        addSum(parts, groups, GroupChanges::canary, "canary placement");
        addSum(parts, groups, GroupChanges::stop, "stop");
        addSum(parts, groups, GroupChanges::preemptions, "eviction");
        return parts.isEmpty() ? "had nothing to change" : "called for " + list(parts);
    }

    private static void addSum(
            List<String> parts, Collection<GroupChanges> groups, ToIntFunction<GroupChanges> amount, String noun) {
        int sum = groups.stream().mapToInt(amount).sum();
        if (sum > 0) {
            parts.add(count(sum, noun));
        }
    }

    /** What follows "was placed on NODE". */
    static String placement(Allocation allocation) {
        Placement placement = allocation.placement();
        StringBuilder words = new StringBuilder();
        if (placement.metrics() != null) {
            words.append(choice(placement.metrics(), allocation.nodeId()));
        }
        if (allocation.assignment().canary()) {
            words.append(", as a canary");
        }
        if (placement.previous() != null) {
            words.append(", to replace ").append(Ids.brief(placement.previous()));
        }
        if (!placement.preempted().isEmpty()) {
            words.append(", evicting ").append(count(placement.preempted().size(), "allocation"));
        }
        return words.toString();
    }

    private static String choice(PlacementMetrics metrics, String nodeId) {
        List<String> details = new ArrayList<>();
        metrics.scores().stream()
                .filter(score -> score.nodeId().equals(nodeId))
                .forEach(score -> details.add(String.format(Locale.ROOT, "score %.2f", score.score())));
        if (metrics.nodesFiltered() > 0) {
            details.add(metrics.nodesFiltered() + " ruled out");
        }
        if (metrics.nodesExhausted() > 0) {
            details.add(metrics.nodesExhausted() + " full");
        }
        return (metrics.nodesEvaluated() > 1
                        ? ", the best of %d nodes".formatted(metrics.nodesEvaluated())
                        : ", the only node considered")
                + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
    }

    /** What follows "allocation ID". */
    static String report(ClientReport report, String node, Instant time) {
        Health health = report.health();
        List<String> tasks = new ArrayList<>();
        report.tasks()
                .forEach((name, task) ->
                        task(task, report.status()).ifPresent(news -> tasks.add("task " + name + news)));
        String status = switch (report.status()) {
            case PENDING -> "was pending on " + node;
            case RUNNING ->
                health != null
                        ? "on %s was found %s".formatted(node, health.healthy() ? "healthy" : "unhealthy")
                        : (tasks.isEmpty() && !ranAlready(report, time) ? "started on " : "was running on ") + node;
            case COMPLETE -> "completed on " + node;
            case FAILED -> "failed on " + node;
            case LOST, UNKNOWN -> "on %s was %s".formatted(node, report.status().label());
        };
        if (tasks.isEmpty()
                && report.status() == ClientStatus.FAILED
                && !report.description().isEmpty()) {
            tasks.add(report.description());
        }
        return tasks.isEmpty() ? status : status + ": " + String.join("; ", tasks);
    }

    /** A client also reports on tasks that merely go on, as after an update in place. */
    private static boolean ranAlready(ClientReport report, Instant time) {
        return report.tasks().values().stream()
                .flatMap(task -> Stream.ofNullable(task.startedAt()))
                .max(Comparator.naturalOrder())
                .filter(latest -> latest.plus(REPORT_DELAY).isBefore(time))
                .isPresent();
    }

    /** Empty for a task that simply runs. */
    private static Optional<String> task(TaskState task, ClientStatus whole) {
        boolean quiet = task.phase() == TaskState.Phase.RUNNING
                || (task.phase() == TaskState.Phase.PENDING && whole == ClientStatus.RUNNING);
        if (task.events().isEmpty() || (quiet && task.restarts() == 0)) {
            return Optional.empty();
        }
        List<String> parts = new ArrayList<>();
        Optional<TaskEvent> exit = task.events().stream()
                .filter(event -> event.details().containsKey("exit_code"))
                .reduce((earlier, later) -> later);
        exit.ifPresent(event -> parts.add(exit(event)));
        if (task.restarts() > 0) {
            parts.add("was restarted " + count(task.restarts(), "time"));
        }
        List<String> remarks = task.events().stream()
                .filter(event -> event.failsTask()
                        || event.type().equals("Restart Signaled")
                        || event.type().endsWith("Failure")
                        || event.type().startsWith("Failed"))
                .map(Phrases::words)
                .distinct()
                .toList();
        if (remarks.isEmpty() && parts.isEmpty()) {
            remarks = List.of(words(task.events().get(task.events().size() - 1)));
        }
        String remark = String.join("; ", remarks);
        return Optional.of(
                parts.isEmpty() ? ": " + remark : " " + list(parts) + (remark.isEmpty() ? "" : " (" + remark + ")"));
    }

    private static String exit(TaskEvent event) {
        if ("true".equals(event.details().get("oom_killed"))) {
            return "ran out of memory";
        }
        String signal = event.details().getOrDefault("signal", "0");
        return signal.equals("0")
                ? "exited with code " + event.details().get("exit_code")
                : "was ended by signal " + signal;
    }

    private static String words(TaskEvent event) {
        return event.message().isEmpty() ? event.type() : event.message();
    }
}
