package muster.client.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import muster.client.allocation.AllocationSite;
import muster.client.driver.TaskAddress;
import muster.client.driver.TaskHandle;
import muster.client.os.Signal;
import muster.client.task.TaskProgress.Intent;
import muster.client.task.TaskProgress.Stage;
import muster.client.task.hook.RecoverableFailure;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.spec.JobType;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one task through its launches, restarts and stop. It lives on the {@link Loop}. */
public final class TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    /** The allocation of a task. */
    public interface Owner {
        Work work();

        /** Puts every task's progress on disk now. */
        void save() throws IOException;

        void taskChanged();
    }

    private final Host host;
    private final Loop loop;
    private final Owner owner;
    private final TaskSite site;
    private final TaskHistory history;
    private final TaskSpec original;
    private volatile Stage stage;
    private Intent intent;
    private int run;
    private RestartBudget budget;
    private Instant resumeAt;
    private @Nullable TaskAddress address;
    private volatile @Nullable TaskHandle handle;
    /** Whether a worker is launching or finding the task. What is asked meanwhile waits in {@link #intent}. */
    private boolean busy;

    /** Incomplete while an earlier agent's run is being looked for. */
    private volatile CompletableFuture<Boolean> recovery = CompletableFuture.completedFuture(true);
    /** Asked for during the recovery, each with its reason. */
    private final Map<Signal, String> heldSignals = new EnumMap<>(Signal.class);

    private boolean left;

    /** Set while its hooks are preparing the task, which a stop cancels. */
    private @Nullable CompletableFuture<?> preparation;

    /** Whether the task is within its shutdown delay, which a stop that waives delays cuts short. */
    private boolean delaying;
    /** The one thing that the task may be waiting for: its restart, its shutdown delay or its kill timeout. */
    private Loop.Timer timer = Loop.Timer.NONE;

    public TaskRunner(Host host, Owner owner, TaskSpec task, AllocationSite allocation, TaskProgress progress) {
        this.host = host;
        this.owner = owner;
        loop = host.loop();
        site = new TaskSite(host, allocation, owner.work(), task.name(), this);
        history = new TaskHistory(progress.state());
        original = task;
        stage = progress.stage();
        intent = progress.intent();
        run = progress.run();
        budget = progress.budget();
        resumeAt = progress.resumeAt();
        address = progress.address();
    }

    /** As the allocation's present job version has it. */
    public TaskSpec spec() {
        return requireNonNullElse(owner.work().group().task(original.name()), original);
    }

    public TaskProgress progress() {
        TaskState.Phase phase = switch (stage) {
            case WAITING, LAUNCHING, BACKING_OFF -> TaskState.Phase.PENDING;
            case RUNNING -> TaskState.Phase.RUNNING;
            case DRAINING -> handle != null ? TaskState.Phase.RUNNING : TaskState.Phase.PENDING;
            case DEAD -> TaskState.Phase.DEAD;
        };
        return new TaskProgress(history.state(phase), stage, intent, run, budget, resumeAt, address);
    }

    /** The present run, while there is one. Any thread may ask. */
    public Optional<TaskHandle> running() {
        return Optional.ofNullable(stage == Stage.RUNNING ? handle : null);
    }

    /** Whether an earlier agent's run of it has yet to be found. */
    public boolean isRecovering() {
        return !recovery.isDone();
    }

    /** As {@link #running}, once any recovery is over. */
    CompletableFuture<Optional<TaskHandle>> runningOnceFound() {
        return recovery.thenApply(over -> running());
    }

    /** As the task would see it in the allocation's present job version. */
    public TaskEnvironment environment() {
        return site.environment(owner.work(), false, null);
    }

    /** Whether it runs, and nothing has asked it to end. */
    public boolean isServing() {
        return stage == Stage.RUNNING && intent == Intent.RUN;
    }

    public void note(TaskEvent event) {
        history.add(event);
        owner.taskChanged();
    }

    /** Called when the task's turn has come. */
    public void begin() {
        if (stage == Stage.WAITING) {
            if (run == 0) {
                history.add(TaskEvents.setup());
            }
            launch();
        }
    }

    /** Goes on from where an earlier agent left off. */
    public void resume() {
        if (stage == Stage.WAITING || stage == Stage.DEAD) {
            return;
        }
        busy = true;
        recovery = new CompletableFuture<>();
        loop.when(site.recover(run), this::recovered, failure -> {
            setupFailed(failure);
            endRecovery();
        });
    }

    /** The agent is leaving, and the task runs on. */
    public void leave() {
        left = true;
        site.leave();
    }

    private void recovered(Optional<TaskHandle> found) {
        busy = false;
        if (stage == Stage.DRAINING || (stage == Stage.BACKING_OFF && intent == Intent.STOP)) {
            finish();
        } else if (stage == Stage.BACKING_OFF) {
            awaitRestart();
        } else if (found.isEmpty() && stage == Stage.LAUNCHING && intent != Intent.STOP) {
            launch();
        } else if (found.isEmpty()) {
            vanished();
        } else {
            attach(found.get());
        }
        endRecovery();
    }

    private void endRecovery() {
        recovery.complete(true);
        heldSignals.forEach(this::signal);
        heldSignals.clear();
        owner.taskChanged();
    }

    private void launch() {
        timer.cancel();
        run++;
        resumeAt = Instant.EPOCH;
        intent = Intent.RUN;
        enter(Stage.LAUNCHING);
        try {
            // First, or the next agent would not know to look for this run and would start a second copy.
            owner.save();
        } catch (IOException e) {
            setupFailed(e);
            return;
        }
        busy = true;
        preparation = site.prepare(owner.work(), progress().state().startedAt() == null);
        loop.when(preparation, ready -> prepared(null), this::prepared);
    }

    private void prepared(@Nullable Throwable failure) {
        preparation = null;
        if (left) {
            // Its hooks are closed, so the next agent must launch it.
            return;
        }
        if (intent == Intent.STOP) {
            finish();
        } else if (failure == null) {
            loop.when(site.start(run), this::attach, this::startFailed);
        } else if (failure instanceof RecoverableFailure setback) {
            busy = false;
            history.add(requireNonNullElse(setback.event(), TaskEvents.setupSetback(describe(failure))));
            restartByPolicy();
        } else {
            setupFailed(failure);
        }
    }

    private void setupFailed(Throwable failure) {
        history.add(TaskEvents.setupFailure(describe(failure)));
        finish();
    }

    private void startFailed(Throwable failure) {
        busy = false;
        history.add(TaskEvents.driverFailure(describe(failure)));
        if (intent == Intent.STOP) {
            finish();
        } else if (failure instanceof IllegalArgumentException) {
            giveUp("Error was unrecoverable");
        } else {
            restartByPolicy();
        }
    }

    /** The message of a file system's exception is only a path; its class tells the cause. */
    private static String describe(Throwable failure) {
        boolean plain = failure instanceof IllegalArgumentException
                || failure instanceof RecoverableFailure
                || failure.getClass().equals(IOException.class);
        return plain ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    private void attach(TaskHandle attached) {
        busy = false;
        handle = attached;
        address = attached.address().orElse(null);
        if (stage != Stage.RUNNING) {
            history.started();
            enter(Stage.RUNNING);
        }
        loop.when(attached.exit(), () -> exited(attached));
        if (intent != Intent.RUN) {
            // The rest of a shutdown delay that an earlier agent began.
            delaying = resumeAt.isAfter(Instant.now());
            timer = loop.after(delaying ? Duration.between(Instant.now(), resumeAt) : Duration.ZERO, this::interrupt);
        }
    }

    private void exited(TaskHandle ended) {
        delaying = false;
        timer.cancel();
        TaskHandle.Exit exit = ended.exit()
                .exceptionally(failure -> TaskHandle.Exit.vanished())
                .join();
        history.terminated(exit);
        if (intent == Intent.STOP) {
            history.add(TaskEvents.killed());
            finish();
        } else if (intent == Intent.FAIL) {
            intent = Intent.RUN;
            restartByPolicy();
        } else if (intent != Intent.RUN) {
            restartAsAsked();
        } else if (!ended.seenAlive() && !exit.known()) {
            vanished();
        } else if (exit.code() == 0
                && Role.of(spec()).endsOnSuccess(owner.work().job().type())) {
            finish();
        } else {
            restartByPolicy();
        }
    }

    /**
     * The task went down with its machine, through no fault of its own. It may have been replaced since, so it waits for
     * the servers' word, unless it is of the kind that belongs on every node.
     */
    private void vanished() {
        if (intent == Intent.STOP) {
            finish();
            return;
        }
        if (stage == Stage.RUNNING) {
            history.restarting(Duration.ZERO, "The task did not survive the client's absence");
        }
        resumeAt = Instant.MAX;
        enter(Stage.BACKING_OFF);
        awaitRestart();
    }

    private void restartByPolicy() {
        Instant now = Instant.now();
        RestartBudget.Verdict verdict = budget.spend(
                spec().restartPolicy(), now, ThreadLocalRandom.current().nextDouble());
        budget = verdict.left();
        Duration delay = verdict.delay();
        if (delay == null) {
            giveUp(verdict.reason());
            return;
        }
        history.restarting(delay, verdict.reason());
        resumeAt = now.plus(delay);
        enter(Stage.BACKING_OFF);
        awaitRestart();
    }

    private void awaitRestart() {
        int failedRun = run;
        Runnable again = () -> {
            if (stage == Stage.BACKING_OFF && run == failedRun) {
                launch();
            }
        };
        if (!resumeAt.equals(Instant.MAX)) {
            timer = loop.at(resumeAt, again);
        } else if (owner.work().job().type() == JobType.SYSTEM) {
            again.run();
        } else {
            loop.when(host.serversHeard(), again);
        }
    }

    private void giveUp(String reason) {
        history.add(TaskEvents.notRestarting(reason));
        finish();
    }

    /** Restarts the task without using up an attempt. With {@code inTurn}, even a task that has finished runs again. */
    public void restart(String reason, boolean inTurn) {
        boolean due = stage == Stage.RUNNING || stage == Stage.BACKING_OFF || (inTurn && stage == Stage.DEAD);
        if (!due || (intent != Intent.RUN && stage != Stage.DEAD)) {
            return;
        }
        intent = inTurn ? Intent.RERUN : Intent.RESTART;
        note(TaskEvents.restartSignaled(reason));
        if (busy) {
            return;
        }
        if (stage == Stage.RUNNING) {
            interruptAfter(drainTime());
        } else {
            restartAsAsked();
        }
    }

    /** For a change that a task must not miss. One that has yet to be started will find it by itself. */
    void restartIfStarted(String reason) {
        if (stage == Stage.RUNNING) {
            restart(reason, false);
        } else if (stage == Stage.LAUNCHING && preparation == null && intent == Intent.RUN) {
            intent = Intent.RESTART;
            note(TaskEvents.restartSignaled(reason));
        }
    }

    /** Restarts a task that runs but does not work. This uses up an attempt. */
    public void restartAsFailed(String reason) {
        if (isServing() && !busy) {
            intent = Intent.FAIL;
            note(TaskEvents.restartSignaled(reason));
            interruptAfter(drainTime());
        }
    }

    /** A restart withdraws the task's services, and their callers need time to notice. */
    private Duration drainTime() {
        return spec().services().isEmpty() ? Duration.ZERO : spec().shutdownDelay();
    }

    private void restartAsAsked() {
        timer.cancel();
        history.restarting(Duration.ZERO, "");
        if (intent == Intent.RERUN) {
            intent = Intent.RUN;
            enter(Stage.WAITING);
        } else {
            launch();
        }
    }

    public void signal(Signal signal, String reason) {
        if (isRecovering()) {
            heldSignals.put(signal, reason);
        }
        running().ifPresent(task -> {
            note(TaskEvents.signaling(signal, reason));
            loop.offload(() -> task.signal(signal));
        });
    }

    /** Ends the task for good, after its {@code shutdown_delay} unless that is waived. */
    public void stop(@Nullable TaskEvent cause, boolean delayed) {
        if (!delayed && delaying && intent == Intent.STOP) {
            timer.cancel();
            interrupt();
        }
        if (intent == Intent.STOP || stage == Stage.DRAINING || stage == Stage.DEAD) {
            return;
        }
        intent = Intent.STOP;
        timer.cancel();
        if (cause != null) {
            history.add(cause);
        }
        Duration delay = delayed ? spec().shutdownDelay() : Duration.ZERO;
        if (preparation != null) {
            preparation.cancel(false);
        }
        if (busy) {
            owner.taskChanged();
        } else if (stage != Stage.RUNNING) {
            finish();
        } else {
            interruptAfter(delay);
        }
    }

    private void interruptAfter(Duration delay) {
        if (delay.isZero()) {
            interrupt();
        } else {
            note(TaskEvents.shutdownDelay(delay));
            delaying = true;
            resumeAt = Instant.now().plus(delay);
            timer = loop.after(delay, this::interrupt);
        }
    }

    private void interrupt() {
        delaying = false;
        resumeAt = Instant.EPOCH;
        TaskHandle task = requireNonNull(handle);
        Duration timeout = Collections.min(List.of(spec().killTimeout(), host.maxKillTimeout()));
        String named = spec().killSignal();
        if (intent == Intent.STOP) {
            note(TaskEvents.killing(timeout));
        }
        try {
            // First, or the next agent would take the exit for a failure.
            owner.save();
        } catch (IOException e) {
            LOG.warn("Cannot store why task {} is ended: {}", original.name(), e.toString());
        }
        loop.offload(() -> task.signal(named.isEmpty() ? task.defaultKillSignal() : Signal.named(named)));
        timer = loop.after(timeout, () -> loop.offload(task::kill));
    }

    /** The task is called dead only once its logs are whole, since that is when people read them. */
    private void finish() {
        busy = false;
        timer.cancel();
        stage = Stage.DRAINING;
        loop.when(site.close(), () -> {
            history.finished();
            enter(Stage.DEAD);
        });
    }

    private void enter(Stage next) {
        stage = next;
        if (next != Stage.RUNNING) {
            handle = null;
        }
        owner.taskChanged();
    }
}
