package muster.actors.broker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.job.JobId;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * The leader's queues of open evaluations, rebuilt from the view. It hands out one evaluation of a job at a time, highest
 * priority first. An evaluation needs no acknowledgement: it leaves when the view shows that it ended.
 */
public final class Broker {
    static final int MOST_FAILURES = 3;
    /** A hello can cross a delivery, so one that omits it proves nothing for this long. */
    static final long DELIVERY_MILLIS = 3000;

    private static final Duration CONTENTION_DELAY = Duration.ofMillis(200);
    private static final Duration FAILURE_DELAY = Duration.ofSeconds(1);

    /** An evaluation that is out with a worker. */
    public record Loan(String evaluationId, JobId job, String server, long serial, long at) {}

    public record Counts(int ready, int out, int blocked, int delayed) {}

    private static final class Ticket {
        final Evaluation evaluation;
        final long created;
        final String home;
        Instant notBefore = Instant.EPOCH;
        /** For a blocked one, the index up to which it has seen all capacity. */
        long seen;

        int failures;

        Ticket(Evaluation evaluation, long created, String home) {
            this.home = home;
            this.evaluation = evaluation;
            this.created = created;
        }
    }

    private final LongSupplier serials;
    private final Map<String, Ticket> open = new HashMap<>();
    private final NavigableSet<Ticket> ready =
            new TreeSet<>(Comparator.<Ticket>comparingInt(ticket -> -ticket.evaluation.priority())
                    .thenComparingLong(ticket -> ticket.created));
    private final NavigableSet<Ticket> delayed =
            new TreeSet<>(Comparator.<Ticket, Instant>comparing(ticket -> ticket.notBefore)
                    .thenComparingLong(ticket -> ticket.created));
    private final NavigableSet<Ticket> blocked = new TreeSet<>(
            Comparator.<Ticket>comparingLong(ticket -> ticket.seen).thenComparingLong(ticket -> ticket.created));
    private final Map<JobId, List<Ticket>> behindTheirJob = new HashMap<>();
    private final Map<JobId, Loan> loansByJob = new HashMap<>();
    private final SortedMap<Long, Loan> loans = new TreeMap<>();
    private final Map<String, Integer> loads = new HashMap<>();

    public Broker(LongSupplier serials) {
        this.serials = serials;
    }

    /** To be called for every evaluation at first, and then for each whose row changes. */
    public void follow(ClusterState state, String evaluationId) {
        follow(state, evaluationId, index -> "");
    }

    /** Also notes where the job's entity runs: {@code writers} gives the server that wrote the entry at an index. */
    public void follow(ClusterState state, String evaluationId, LongFunction<String> writers) {
        Evaluation evaluation = state.evaluation(evaluationId);
        if (evaluation == null || !evaluation.isOpen()) {
            forget(evaluationId);
            return;
        }
        if (open.containsKey(evaluationId)) {
            return;
        }
        long created = state.stamp(Table.EVALUATION.row(evaluationId)).createIndex();
        Ticket ticket = new Ticket(evaluation, created, writers.apply(created));
        open.put(evaluationId, ticket);
        if (evaluation.status() == EvaluationStatus.BLOCKED) {
            ticket.seen = evaluation.result().snapshotIndex();
            blocked.add(ticket);
        } else if (evaluation.waitUntil() != null) {
            delay(ticket, evaluation.waitUntil());
        } else {
            ready.add(ticket);
        }
    }

    private void forget(String evaluationId) {
        Ticket ticket = open.remove(evaluationId);
        if (ticket == null) {
            return;
        }
        ready.remove(ticket);
        delayed.remove(ticket);
        blocked.remove(ticket);
        Loan loan = loansByJob.get(ticket.evaluation.job());
        if (loan != null && loan.evaluationId().equals(evaluationId)) {
            end(loan);
        }
    }

    /** Readies those whose time has come, and the blocked ones that have not seen the latest capacity. */
    public void wake(Instant now, long capacityIndex) {
        while (!delayed.isEmpty() && !delayed.first().notBefore.isAfter(now)) {
            ready.add(delayed.pollFirst());
        }
        while (!blocked.isEmpty() && blocked.first().seen < capacityIndex) {
            ready.add(blocked.pollFirst());
        }
    }

    /** Lends the next evaluation to the server, or returns null if none is ready. */
    public @Nullable Loan lend(String server, long now) {
        while (!ready.isEmpty()) {
            Ticket ticket = requireNonNull(ready.pollFirst());
            JobId job = ticket.evaluation.job();
            if (loansByJob.containsKey(job)) {
                behindTheirJob.computeIfAbsent(job, key -> new ArrayList<>()).add(ticket);
                continue;
            }
            Loan loan = new Loan(ticket.evaluation.id(), job, server, serials.getAsLong(), now);
            loans.put(loan.serial(), loan);
            loansByJob.put(job, loan);
            loads.merge(server, 1, Integer::sum);
            return loan;
        }
        return null;
    }

    /** Where the job of the first ready evaluation runs, or empty text if that is not known. */
    public String nextHome() {
        return ready.isEmpty() ? "" : ready.first().home;
    }

    public boolean hasReady() {
        return !ready.isEmpty();
    }

    public int loadOf(String server) {
        return loads.getOrDefault(server, 0);
    }

    public boolean isLent(long serial) {
        return loans.containsKey(serial);
    }

    public void stillBlocked(long serial, long index) {
        Ticket ticket = takeBack(serial);
        if (ticket != null) {
            ticket.seen = index;
            blocked.add(ticket);
        }
    }

    /** Queues the evaluation again after a delay. Returns it if it has failed so often that it should be given up. */
    public @Nullable Evaluation nack(long serial, boolean transientFault, Instant now) {
        Ticket ticket = takeBack(serial);
        if (ticket == null) {
            return null;
        }
        ticket.failures += transientFault ? 0 : 1;
        delay(ticket, now.plus(transientFault ? CONTENTION_DELAY : FAILURE_DELAY.multipliedBy(ticket.failures)));
        return ticket.failures >= MOST_FAILURES ? ticket.evaluation : null;
    }

    /** Takes back what a server was lent some time ago and is not working on. */
    public void reconcile(String server, Collection<Long> working, long now) {
        Set<Long> confirmed = new HashSet<>(working);
        revoke(loan -> loan.server().equals(server)
                && now - loan.at() > DELIVERY_MILLIS
                && !confirmed.contains(loan.serial()));
    }

    public void revokeAllOf(String server) {
        revoke(loan -> loan.server().equals(server));
    }

    private void revoke(Predicate<Loan> which) {
        for (Loan loan : loans.values().stream().filter(which).toList()) {
            ready.add(requireNonNull(takeBack(loan.serial())));
        }
    }

    private @Nullable Ticket takeBack(long serial) {
        Loan loan = loans.get(serial);
        if (loan == null) {
            return null;
        }
        end(loan);
        return open.get(loan.evaluationId());
    }

    private void end(Loan loan) {
        loans.remove(loan.serial());
        loansByJob.remove(loan.job());
        loads.computeIfPresent(loan.server(), (server, load) -> load > 1 ? load - 1 : null);
        for (Ticket waiting : requireNonNullElse(behindTheirJob.remove(loan.job()), List.<Ticket>of())) {
            if (open.containsKey(waiting.evaluation.id())) {
                ready.add(waiting);
            }
        }
    }

    private void delay(Ticket ticket, Instant until) {
        ticket.notBefore = until;
        delayed.add(ticket);
    }

    public Counts counts() {
        int queued = open.size() - loans.size() - blocked.size() - delayed.size();
        return new Counts(queued, loans.size(), blocked.size(), delayed.size());
    }
}
