package muster.client.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.client.os.Folders;
import muster.client.service.AllocationServices;
import muster.client.task.Host;
import muster.client.task.Loop;
import muster.client.task.Role;
import muster.client.task.TaskEvents;
import muster.client.task.TaskProgress;
import muster.client.task.TaskRunner;
import muster.client.task.Work;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the tasks of one allocation in their order, keeps its state on disk, and reports it. It lives on the {@link Loop}. */
final class AllocationRunner implements TaskRunner.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(AllocationRunner.class);
    /** Most allocations start, and let go of what they held, within this. It saves a report that the next would queue behind. */
    private static final Duration INTERIM_REPORT_DELAY = Duration.ofMillis(250);

    interface Listener {
        void report(String id, ClientReport report);

        /** All its tasks are dead. */
        void ended(AllocationRunner runner);
    }

    private final Loop loop;
    private final Listener listener;
    private final AllocationFolder folder;
    private final AllocationStore store;
    private final AllocationSite site;
    private final SortedMap<String, TaskRunner> tasks = new TreeMap<>();
    private final AllocationServices services;
    private Work work;
    private boolean workSaved;
    private AllocationStore.Progress saved;
    private ClientReport report;
    private long acknowledged;
    private @Nullable Instant admittedAt;
    private Instant watchedSince;
    private @Nullable Health health;
    private boolean stopping;
    /** When tasks may begin to stop: the group's shutdown delay after its services were withdrawn. */
    private @Nullable Instant stopAt;

    private @Nullable TaskEvent stopCause;
    /** Whether the stop skips shutdown delays and poststop tasks. */
    private boolean abrupt;

    private boolean holding;
    private boolean releasing;
    private boolean advanceQueued;
    private boolean ended;
    private Loop.Timer wakeUp = Loop.Timer.NONE;
    private Loop.Timer reportTimer = Loop.Timer.NONE;

    AllocationRunner(
            Host host,
            Listener listener,
            AllocationFolder folder,
            AllocationStore store,
            Work work,
            AllocationStore.Progress progress) {
        this.listener = listener;
        this.folder = folder;
        this.store = store;
        this.work = work;
        loop = host.loop();
        saved = progress;
        workSaved = !progress.tasks().isEmpty();
        admittedAt = progress.admittedAt();
        watchedSince = progress.watchedSince();
        health = progress.health();
        stopping = progress.stopping();
        stopAt = progress.stopAt();
        site = new AllocationSite(host, work, folder, store);
        holding = !workSaved || progress.holding();
        for (TaskSpec task : work.group().tasks()) {
            TaskProgress earlier = progress.tasks().getOrDefault(task.name(), TaskProgress.received());
            tasks.put(task.name(), new TaskRunner(host, this, task, site, earlier));
        }
        services = new AllocationServices(host, site, tasks, progress.services(), this::taskChanged);
        report = progress.tasks().isEmpty()
                ? outdated(work.allocation().report().revision())
                : present(progress.revision());
    }

    /** Matches no real state, so the next look at the tasks makes a report of a later revision. */
    private static ClientReport outdated(long revision) {
        return new ClientReport(revision, ClientStatus.UNKNOWN, "", TreePMap.empty(), null);
    }

    private ClientReport present(long revision) {
        ClientStatus status = order().status();
        if (holding && status.isTerminal()) {
            // Its ports and volumes are not yet free for the next.
            status = isAdmitted() ? ClientStatus.RUNNING : ClientStatus.PENDING;
        }
        SortedMap<String, TaskState> states = new TreeMap<>();
        tasks.forEach((name, task) -> states.put(name, task.progress().state()));
        return new ClientReport(revision, status, describe(status), states, health, services.report());
    }

    void start() {
        if (workSaved) {
            // The earlier agent may have died before this was delivered.
            listener.report(id(), report);
        }
        tasks.values().forEach(TaskRunner::resume);
        taskChanged();
    }

    String id() {
        return work.allocation().id();
    }

    @Override
    public Work work() {
        return work;
    }

    AllocationFolder folder() {
        return folder;
    }

    AllocationStore store() {
        return store;
    }

    SortedMap<String, TaskRunner> tasks() {
        return tasks;
    }

    AllocationServices services() {
        return services;
    }

    ClientReport report() {
        return report;
    }

    boolean isAdmitted() {
        return admittedAt != null;
    }

    boolean isStopping() {
        return stopping;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Whether the servers have its last report, so that nothing is lost with it. */
    boolean isAcknowledged() {
        return ended && acknowledged >= report.revision();
    }

    void acknowledge(long revision) {
        acknowledged = Math.max(acknowledged, revision);
    }

    /** Takes the servers' latest word. A new job version leaves the tasks untouched. */
    void update(Work latest) {
        Allocation before = work.allocation();
        Allocation after = latest.allocation();
        work = latest;
        workSaved &= before.assignment().equals(after.assignment());
        if (!Objects.equals(
                before.assignment().deploymentId(), after.assignment().deploymentId())) {
            health = null;
            watchedSince = Instant.now();
        }
        ClientReport theirs = after.report();
        // The servers are ahead if this node lost its last writes with its power.
        boolean ahead = theirs.revision() > report.revision()
                || (theirs.revision() == report.revision() && !theirs.tasks().equals(report.tasks()));
        if (ahead || theirs.status() == ClientStatus.UNKNOWN) {
            report = outdated(Math.max(report.revision(), theirs.revision()));
        }
        // They are behind what they have acknowledged if a snapshot was restored.
        if (theirs.revision() < acknowledged) {
            listener.report(id(), report);
        }
        if (!after.isLive()) {
            stop(null, false);
        }
        advance();
    }

    void admit() {
        admittedAt = Instant.now();
        watchedSince = admittedAt;
        advance();
    }

    void stop(@Nullable TaskEvent cause, boolean abruptly) {
        abrupt |= abruptly;
        if (!stopping) {
            stopping = true;
            stopCause = cause;
        }
        advance();
    }

    private boolean isHurried() {
        return abrupt || work.allocation().desire().noShutdownDelay();
    }

    @Override
    public void taskChanged() {
        if (!advanceQueued) {
            advanceQueued = true;
            loop.run(() -> {
                advanceQueued = false;
                advance();
            });
        }
    }

    private void advance() {
        wakeUp.cancel();
        if (!ended && tasks.values().stream().noneMatch(TaskRunner::isRecovering)) {
            followServices();
            judgeHealth();
            moveTasks();
            followServices();
            release();
        }
        publish();
    }

    private void release() {
        if (holding && !releasing && order().status().isTerminal()) {
            releasing = true;
            loop.when(site.release(), () -> {
                holding = false;
                advance();
            });
        }
    }

    private void followServices() {
        TaskOrder order = order();
        services.follow(
                work, stopping || order.causeToStop() != null || order.status().isTerminal());
    }

    private TaskOrder order() {
        return new TaskOrder(tasks.values().stream()
                .map(task -> new TaskOrder.Task(
                        task.spec().name(), Role.of(task.spec()), task.spec().leader(), task.progress()))
                .toList());
    }

    private TaskRunner runnerOf(TaskOrder.Task task) {
        return requireNonNull(tasks.get(task.name()));
    }

    private void moveTasks() {
        TaskOrder order = order();
        TaskEvent cause = stopping ? stopCause : order.causeToStop();
        if (!stopping && cause == null) {
            stopAt = null;
            if (isAdmitted()) {
                order.toStart().forEach(task -> runnerOf(task).begin());
            }
            return;
        }
        if (stopAt == null) {
            stopAt = Instant.now().plus(requireNonNullElse(work.group().shutdownDelay(), Duration.ZERO));
        }
        boolean running =
                order.working().anyMatch(task -> runnerOf(task).running().isPresent());
        if (running && !isHurried() && Instant.now().isBefore(stopAt)) {
            wakeUp.cancel();
            wakeUp = loop.at(stopAt, this::advance);
            return;
        }
        order.toStop().forEach(task -> runnerOf(task).stop(cause, !isHurried()));
        for (TaskOrder.Task task : order.toCleanUp()) {
            if (isAdmitted() && !abrupt) {
                runnerOf(task).begin();
            } else {
                runnerOf(task).stop(null, false);
            }
        }
    }

    private void judgeHealth() {
        HealthRule rule = HealthRule.of(work).orElse(null);
        if (rule == null || health != null || stopping || !isAdmitted()) {
            return;
        }
        Instant now = Instant.now();
        TaskOrder order = order();
        HealthRule.Finding finding = rule.judge(order, services.acceptableSince(), watchedSince, now);
        if (finding instanceof HealthRule.Undecided undecided) {
            wakeUp = loop.at(undecided.until(), this::advance);
            return;
        }
        health = new Health(work.allocation().assignment().deploymentId(), finding instanceof HealthRule.Healthy, now);
        if (finding instanceof HealthRule.Unhealthy unhealthy && health.deploymentId() != null) {
            String reason = unhealthy.reason()
                    + services.complaint()
                            .filter(any -> rule.byChecks())
                            .map("; "::concat)
                            .orElse("");
            order.working().forEach(task -> runnerOf(task).note(TaskEvents.unhealthy(reason)));
        }
    }

    private void publish() {
        boolean changed = !present(report.revision()).equals(report);
        if (changed) {
            ClientReport before = report;
            report = present(report.revision() + 1);
            ReportLog.note(work, before, report);
        }
        ClientStatus status = report.status();
        try {
            save();
        } catch (IOException e) {
            LOG.warn("Cannot store the state of allocation {}: {}", id(), e.toString());
        }
        if (changed) {
            reportTimer.cancel();
            boolean unstarted = status == ClientStatus.PENDING
                    && report.tasks().values().stream().allMatch(state -> state.startedAt() == null);
            if (unstarted || (releasing && holding)) {
                reportTimer = loop.after(INTERIM_REPORT_DELAY, () -> listener.report(id(), report));
            } else {
                listener.report(id(), report);
            }
        }
        if (status.isTerminal() && !ended) {
            ended = true;
            wakeUp.cancel();
            listener.ended(this);
        }
    }

    private static String describe(ClientStatus status) {
        return switch (status) {
            case RUNNING -> "Tasks are running";
            case COMPLETE -> "All tasks have completed";
            case FAILED -> "Failed tasks";
            default -> "No tasks have started";
        };
    }

    @Override
    public void save() throws IOException {
        SortedMap<String, TaskProgress> progress = new TreeMap<>();
        tasks.forEach((name, task) -> progress.put(name, task.progress()));
        AllocationStore.Progress now = new AllocationStore.Progress(
                report.revision(),
                admittedAt,
                watchedSince,
                health,
                stopping,
                progress,
                report.services(),
                holding,
                stopAt);
        // Nothing is saved after the end, when the folder may already have been collected.
        if (ended) {
            return;
        }
        if (!workSaved) {
            Folders.create(store.folder(), Folders.PRIVATE);
            store.work().write(work);
            workSaved = true;
        }
        if (!now.equals(saved)) {
            store.progress().write(now);
            saved = now;
        }
    }
}
