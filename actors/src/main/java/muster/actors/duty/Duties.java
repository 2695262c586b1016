package muster.actors.duty;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.actors.GcSettings;
import muster.actors.gateway.Submitter;
import muster.actors.time.Reminder;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.persistence.Stages;
import muster.protocol.control.ClusterStatus;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.evaluation.Trigger;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Permit;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's work that spans entities or waits for a time: evaluations after a node's loss, deployments, drains,
 * periodic launches and garbage collection. All of it is derived from the view, so the next leader repairs whatever a
 * crash interrupts. The public methods only hand work to the duty thread.
 */
public final class Duties {
    private static final Logger LOG = LoggerFactory.getLogger(Duties.class);
    private static final long SWEEP_MILLIS = 500;
    private static final long LONGEST_SWEEP_MILLIS = 5000;
    /** A sweep looks at everything that has a deadline. Where that is much, it may take a twentieth of the time. */
    private static final int SWEEP_REST = 20;

    private static final int MOST_AT_ONCE = 512;
    private static final Duration RETRY_OF_FAILED_EVALUATION = Duration.ofMinutes(1);

    private record Authority(Permit permit, Instant listeningSince) {}

    private final View view;
    private final Submitter submitter;
    private final GcSettings gc;
    private final Ticker ticker;
    private final Executor thread;
    private final Renewals renewals;
    private final Queue<Row> changed = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean passQueued = new AtomicBoolean();
    private volatile @Nullable Authority authority;
    private volatile @Nullable Runnable stopListening;
    private volatile long nextSweep = Ticker.NEVER;
    private volatile long collectedAt;
    private volatile List<ClusterStatus.Member> servers = List.of();

    // Used only on the duty thread.
    private final Set<Subject> active = new LinkedHashSet<>();
    private final Set<Subject> due = new LinkedHashSet<>();
    private final Set<Subject> busy = new HashSet<>();
    /** Refused or failed since the last sweep. Trying again at once could spin. */
    private final Set<Subject> resting = new HashSet<>();

    private final Subject roster = new Roster(() -> servers);
    private final Reminder trouble = new Reminder();

    public Duties(View view, Submitter submitter, GcSettings gc, Ticker ticker, Executor thread) {
        this.view = view;
        this.submitter = submitter;
        this.gc = gc;
        this.ticker = ticker;
        this.thread = thread;
        renewals = new Renewals(ticker);
        collectedAt = ticker.millis();
    }

    /** Replaces the permit that commands carry. Time before {@code listeningSince} counts against no deadline. */
    public void authorize(Permit permit, Instant listeningSince) {
        renewals.renewAll();
        authority = new Authority(permit, listeningSince);
    }

    public void start() {
        stopListening = view.listen(update -> {
            update.rows().stream()
                    .filter(row -> !Subject.affectedBy(row).isEmpty())
                    .forEach(changed::add);
            if (!changed.isEmpty() || !update.after().jobs().attention().isEmpty()) {
                queuePass();
            }
        });
        ClusterState state = view.state();
        for (Table table : List.of(
                Table.DEPLOYMENT, Table.NODE, Table.JOB_SPEC, Table.SESSION, Table.CATALOG_CHECK, Table.VARIABLE)) {
            state.stampsOf(table).rows().keySet().forEach(key -> changed.add(table.row(key)));
        }
        queuePass();
    }

    public void stop() {
        Runnable stop = stopListening;
        stopListening = null;
        if (stop != null) {
            stop.run();
        }
    }

    /** Gives a session or a lock its whole TTL again. */
    public void renew(String sessionId) {
        renewals.renew(sessionId);
    }

    public void tick(List<ClusterStatus.Member> members) {
        servers = members;
        long now = ticker.millis();
        if (now >= nextSweep) {
            queuePass();
        }
        if (now - collectedAt >= gc.interval().toMillis()) {
            collectedAt = now;
            thread.execute(() -> Stages.whenDone(
                    new Collector(view, submitter, gc, ticker, thread).collect(false),
                    done -> {},
                    failure -> LOG.warn("garbage collection stopped: {}", Stages.messageOf(failure))));
        }
    }

    /** Fails an evaluation that keeps breaking, and leaves one that tries again later. */
    public void giveUp(Evaluation evaluation, String problem) {
        LOG.error(
                "evaluation {} of job {} failed: {}",
                evaluation.id(),
                evaluation.job().key(),
                problem);
        Evaluation retry = evaluation.followUp(
                Ids.derivedFrom("after " + evaluation.id()),
                Trigger.FAILED_FOLLOW_UP,
                ticker.wall().plus(RETRY_OF_FAILED_EVALUATION),
                EvaluationResult.PENDING);
        EvaluationResult failed = EvaluationResult.of(EvaluationStatus.FAILED, problem, 0);
        Command<?> finish = new EvaluationCommand.Finish(evaluation.job(), evaluation.id(), failed, List.of(retry));
        // If this is refused, the broker lends the evaluation again, and its next failure ends here.
        submitter.submit(finish, Origin.of("leader"));
    }

    private void queuePass() {
        if (passQueued.compareAndSet(false, true)) {
            thread.execute(this::pass);
        }
    }

    private void pass() {
        passQueued.set(false);
        Authority current = authority;
        if (stopListening == null || current == null) {
            return;
        }
        for (Row row = changed.poll(); row != null; row = changed.poll()) {
            due.addAll(Subject.affectedBy(row));
        }
        ClusterState state = view.state();
        state.jobs().attention().keySet().forEach(jobKey -> due.add(new Subject.Unattended(jobKey)));
        long began = ticker.millis();
        boolean sweeping = began >= nextSweep;
        if (sweeping) {
            resting.clear();
            due.addAll(active);
            due.add(roster);
        }
        Pass pass = new Pass(state, ticker.wall());
        for (Iterator<Subject> subjects = due.iterator(); subjects.hasNext() && busy.size() < MOST_AT_ONCE; ) {
            Subject subject = subjects.next();
            if (!busy.contains(subject) && !resting.contains(subject)) {
                subjects.remove();
                review(subject, pass, current);
            }
        }
        if (sweeping) {
            long took = ticker.millis() - began;
            nextSweep = began + Math.min(LONGEST_SWEEP_MILLIS, Math.max(SWEEP_MILLIS, SWEEP_REST * took));
        }
    }

    private void review(Subject subject, Pass pass, Authority current) {
        ClusterState state = pass.state();
        String lease = subject.renewedAs();
        if (!subject.isActive(state)) {
            active.remove(subject);
            if (lease != null) {
                renewals.forget(lease);
            }
            return;
        }
        active.add(subject);
        try {
            Instant since = lease != null ? renewals.latest(lease) : current.listeningSince();
            List<? extends Command<?>> commands = subject.review(pass, since);
            if (!commands.isEmpty()) {
                busy.add(subject);
                Origin origin = new Origin(subject.actor(), subject.cause(state), current.permit());
                Stages.whenDone(
                        submitter.submitInOrder(commands, origin),
                        refusal -> thread.execute(() -> finished(subject, refusal.isEmpty())),
                        failure -> thread.execute(() -> finished(subject, false)));
            }
        } catch (RuntimeException e) {
            finished(subject, false);
            if (trouble.isDue(ticker.millis())) {
                LOG.error("cannot review {}", subject, e);
            }
        }
    }

    private void finished(Subject subject, boolean well) {
        busy.remove(subject);
        if (!well) {
            resting.add(subject);
        } else if (!due.isEmpty()) {
            queuePass();
        }
    }
}
