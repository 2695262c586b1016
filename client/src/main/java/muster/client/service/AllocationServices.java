package muster.client.service;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.client.allocation.AllocationSite;
import muster.client.discovery.check.Monitor;
import muster.client.discovery.check.Verdict;
import muster.client.service.PlannedService.PlannedCheck;
import muster.client.task.Host;
import muster.client.task.Loop;
import muster.client.task.TaskRunner;
import muster.client.task.Work;
import muster.protocol.agent.AllocatedService;
import muster.protocol.agent.LocalCheck;
import org.jspecify.annotations.Nullable;

/**
 * The services of one allocation: which are offered now, and how their checks stand. A task's are offered while it runs
 * and nothing has asked it to end; the group's from the first start of a task until the allocation begins to stop. It
 * lives on the {@link Loop}.
 */
public final class AllocationServices {
    private record Running(JobCheck check, Monitor monitor) {}

    private final Host host;
    private final AllocationSite site;
    private final SortedMap<String, TaskRunner> tasks;
    private final Runnable changed;
    private final Map<String, Running> checks = new HashMap<>();
    private @Nullable Work planned;
    private List<@Nullable Instant> plannedStarts = List.of();
    private List<PlannedService> plan = List.of();
    private List<PlannedService> offered = List.of();

    /** What an earlier agent last reported, until the first look at the tasks. */
    private List<AllocatedService> inherited;

    public AllocationServices(
            Host host,
            AllocationSite site,
            SortedMap<String, TaskRunner> tasks,
            List<AllocatedService> inherited,
            Runnable changed) {
        this.host = host;
        this.site = site;
        this.tasks = tasks;
        this.inherited = inherited;
        this.changed = changed;
    }

    /** Starts and stops checks to match the tasks and the job's version. Those that stay are not disturbed. */
    public void follow(Work work, boolean ending) {
        // A task's hooks may give it new variables with each run.
        List<@Nullable Instant> starts = tasks.values().stream()
                .<@Nullable Instant>map(task -> task.progress().state().startedAt())
                .toList();
        if (planned == null
                || !starts.equals(plannedStarts)
                || !planned.allocation().version().equals(work.allocation().version())) {
            plan = new ServicePlanner(host, work, site, tasks).plan();
            plannedStarts = starts;
        }
        planned = work;
        offered = ending ? List.of() : plan.stream().filter(this::isOffered).toList();
        Map<String, Running> before = new HashMap<>(checks);
        checks.clear();
        for (PlannedService service : offered) {
            for (PlannedCheck check : service.checks()) {
                Running old = before.get(check.first().id());
                checks.computeIfAbsent(
                        check.first().id(),
                        id -> old != null && old.check().plan().equals(check) ? before.remove(id) : start(check));
            }
        }
        before.values().forEach(gone -> gone.monitor().stop());
        inherited = List.of();
    }

    private boolean isOffered(PlannedService service) {
        return service.task().isEmpty()
                ? tasks.values().stream()
                        .anyMatch(task -> task.progress().state().startedAt() != null)
                : named(service.task()).anyMatch(TaskRunner::isServing);
    }

    /** All of them, if the name is empty. */
    private Stream<TaskRunner> named(String task) {
        return task.isEmpty() ? tasks.values().stream() : Stream.ofNullable(tasks.get(task));
    }

    private Running start(PlannedCheck planned) {
        LocalCheck known = inherited.stream()
                .flatMap(service -> service.checks().stream())
                .filter(check -> check.id().equals(planned.first().id()))
                .findFirst()
                .orElse(planned.first());
        JobCheck check = new JobCheck(planned, known, host.agenda().now());
        Monitor monitor = new Monitor(
                host.agenda(),
                planned.test(),
                planned.cadence(),
                verdict -> host.loop().run(() -> take(check, verdict)));
        monitor.start();
        return new Running(check, monitor);
    }

    private void take(JobCheck check, Verdict verdict) {
        Running running = checks.get(check.reported().id());
        if (running == null || !running.check().equals(check)) {
            return;
        }
        Instant now = host.agenda().now();
        if (check.take(verdict, now)) {
            changed.run();
        }
        List<TaskRunner> serving = named(check.plan().written().taskName())
                .filter(TaskRunner::isServing)
                .toList();
        Instant started = serving.stream()
                .flatMap(task -> Stream.ofNullable(task.progress().state().startedAt()))
                .max(Comparator.naturalOrder())
                .orElse(now.plusSeconds(1));
        if (check.callsForRestart(started, now)) {
            serving.forEach(task -> task.restartAsFailed("healthcheck: check \"%s\" unhealthy"
                    .formatted(check.reported().name())));
        }
    }

    private Stream<JobCheck> checksOf(PlannedService service) {
        return service.checks().stream()
                .map(check -> requireNonNull(checks.get(check.first().id())).check());
    }

    /** For the servers. It does not change with a check's output alone. */
    public List<AllocatedService> report() {
        return planned == null ? inherited : describe(JobCheck::reported);
    }

    /** With each check's latest output. */
    public List<AllocatedService> latest() {
        return describe(JobCheck::latest);
    }

    private List<AllocatedService> describe(Function<JobCheck, LocalCheck> view) {
        return offered.stream()
                .map(each -> new AllocatedService(
                        each.provider(),
                        each.service(),
                        each.canaryTags(),
                        each.canaryMeta(),
                        checksOf(each).map(view).toList()))
                .toList();
    }

    public List<CheckResult> results() {
        return offered.stream()
                .flatMap(service ->
                        checksOf(service).map(check -> CheckResult.of(requireNonNull(planned), service, check)))
                .toList();
    }

    /** What one of the checks that hold a deployment up last said, since its output goes when the allocation stops. */
    public Optional<String> complaint() {
        return offered.stream()
                .flatMap(this::checksOf)
                .filter(check -> check.acceptableSince().isEmpty())
                .map(JobCheck::latest)
                .findFirst()
                .map(check -> "check \"%s\" is %s: %.200s"
                        .formatted(
                                check.name(),
                                check.status().name().toLowerCase(Locale.ROOT),
                                check.output().strip().lines().findFirst().orElse("no output")));
    }

    /** Since when every check has been good enough for a deployment, or empty if one is not. */
    public Optional<Instant> acceptableSince() {
        Optional<Instant> since = Optional.of(Instant.EPOCH);
        for (Running running : checks.values()) {
            since = since.flatMap(
                    others -> running.check().acceptableSince().map(own -> own.isAfter(others) ? own : others));
        }
        return since;
    }
}
