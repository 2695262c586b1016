package muster.http.audit;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.TaskState;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.deployment.DeploymentEvent;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobEvent;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Entry;
import muster.protocol.node.Node;
import muster.protocol.node.NodeEvent;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;

/** Picks from the journal the entries that explain how an allocation, a job or a node came to be as it is. */
final class Why {
    private static final int MOST_READ = 64;
    private static final int MOST_REPORTS = 6;
    private static final int ALLOCATIONS_OF_A_JOB = 5;

    private final Past past;
    private final Chain chain;

    private Why(Past past) {
        this.past = past;
        chain = new Chain(past);
    }

    static Collection<Entry> allocation(Past past, String id) {
        Why why = new Why(past);
        why.addAllocation(id, past.state().stamp(Table.ALLOCATION.row(id)).createIndex());
        return why.chain.entries();
    }

    static Collection<Entry> job(Past past, JobId id) {
        Why why = new Why(past);
        why.addJob(id);
        return why.chain.entries();
    }

    static Collection<Entry> node(Past past, String id) {
        Why why = new Why(past);
        why.addNode(id);
        return why.chain.entries();
    }

    /** @param placedAt the index of its placement, or 0 if that is not known */
    private void addAllocation(String id, long placedAt) {
        Search search = past.back().notBefore(placedAt);
        List<Entry> own = new ArrayList<>(past.ofAllocation(search, id, MOST_READ));
        if (own.size() == MOST_READ) {
            // A long life is mostly reports, which must not hide how it began.
            own.addAll(past.ofAllocation(
                    Search.between(placedAt, own.get(MOST_READ - 1).index() - 1), id, 4));
        }
        own.sort(comparingLong(Entry::index));
        tellingReports(own).forEach(chain::add);
        for (Entry entry : own) {
            if (entry.event() instanceof AllocationEvent.AllocationPlaced placed) {
                addPlacement(entry, placed.allocation());
            } else if (!(entry.event() instanceof AllocationEvent.AllocationReported
                    || entry.event() instanceof AllocationEvent.ExecSessionStarted)) {
                chain.add(entry);
            }
        }
    }

    private void addPlacement(Entry placement, Allocation allocation) {
        chain.add(placement);
        String previous = allocation.placement().previous();
        if (previous != null) {
            past.ofAllocation(Search.backFrom(placement.index()), previous, MOST_READ / 4).stream()
                    .filter(Why::callsForReplacement)
                    .forEach(chain::add);
        }
        past.entry(placement.cause())
                .filter(cause -> cause.event() instanceof EvaluationEvent.EvaluationCreated created
                        && created.evaluation().trigger() == Trigger.QUEUED_ALLOCS)
                .flatMap(blocked -> roomMade(allocation.nodeId(), blocked.index(), placement.index()))
                .ifPresent(chain::add);
    }

    private static boolean callsForReplacement(Entry entry) {
        Event<?> event = entry.event();
        return event instanceof AllocationEvent.AllocationReported reported
                ? reported.report().status() == ClientStatus.FAILED
                : event instanceof AllocationEvent.AllocationLost
                        || event instanceof AllocationEvent.AllocationDisconnected
                        || event instanceof AllocationEvent.AllocationMarked
                        || event instanceof AllocationEvent.AllocationStopped;
    }

    /** The last thing to free room on a node while an evaluation was blocked. */
    private Optional<Entry> roomMade(String nodeId, long blockedAt, long placedAt) {
        Search meanwhile = Search.backFrom(placedAt - 1).notBefore(blockedAt).with(Term.entity(Node.entity(nodeId)));
        return past.find(meanwhile, MOST_READ, any -> true).stream()
                .filter(entry -> entry.event() instanceof AllocationEvent.AllocationReported reported
                        ? reported.report().status().isTerminal()
                        : entry.event() instanceof AllocationEvent.AllocationStopped
                                || entry.event() instanceof NodeEvent.NodeRegistered
                                || entry.event() instanceof NodeEvent.NodeEligibilityChanged)
                .findFirst();
    }

    /** What of a report is worth a line. */
    record Gist(ClientStatus status, @Nullable Boolean healthy, int restarts) {
        static Gist of(ClientReport report) {
            Health health = report.health();
            return new Gist(
                    report.status(),
                    health == null ? null : health.healthy(),
                    report.tasks().values().stream()
                            .mapToInt(TaskState::restarts)
                            .sum());
        }
    }

    /** The reports that brought news: the first of them and the last few. One that is pending says what it waits for. */
    private static List<Entry> tellingReports(List<Entry> own) {
        List<Entry> telling = new ArrayList<>();
        Gist known = Gist.of(ClientReport.NONE);
        Entry stillPending = null;
        for (Entry entry : own) {
            if (entry.event() instanceof AllocationEvent.AllocationReported reported) {
                Gist gist = Gist.of(reported.report());
                stillPending = gist.equals(known) && gist.status() == ClientStatus.PENDING ? entry : null;
                if (!gist.equals(known)) {
                    telling.add(entry);
                }
                known = gist;
            }
        }
        if (telling.size() > MOST_REPORTS) {
            telling.subList(1, telling.size() - MOST_REPORTS + 1).clear();
        }
        return Stream.concat(telling.stream(), Stream.ofNullable(stillPending)).toList();
    }

    private void addJob(JobId id) {
        Search ofJob = past.back().with(Term.entity(id.entity()));
        Optional<Entry> registration = past.first(ofJob, JobEvent.JobRegistered.class);
        registration.ifPresent(chain::add);
        Search since = ofJob.notBefore(registration.map(Entry::index).orElse(0L));
        List<Entry> latest = past.find(since, MOST_READ, any -> true);
        Stream.of(
                        JobEvent.JobStopped.class,
                        JobEvent.JobPurged.class,
                        JobEvent.JobScaled.class,
                        JobEvent.JobLaunchRecorded.class,
                        EvaluationEvent.EvaluationFinished.class,
                        DeploymentEvent.DeploymentStatusChanged.class,
                        DeploymentEvent.DeploymentStarted.class)
                .forEach(type -> latest.stream()
                        .filter(entry -> type.isInstance(entry.event()))
                        .findFirst()
                        .or(() -> latest.size() < MOST_READ ? Optional.empty() : past.first(since, type))
                        .ifPresent(chain::add));
        Job job = Job.orEmpty(past.state().job(id), id);
        job.evaluations().values().stream()
                .filter(Evaluation::isOpen)
                .limit(ALLOCATIONS_OF_A_JOB)
                .map(open -> past.state().stamp(Table.EVALUATION.row(open.id())).createIndex())
                .forEach(index -> past.entry(index).ifPresent(chain::add));
        JobVersion version = registration
                .map(entry -> ((JobEvent.JobRegistered) entry.event()).version())
                .orElse(job.current());
        if (version != null && !version.isTemplate()) {
            addLatestAllocations(version);
        }
    }

    /** One that has been replaced is told only as the reason for its successor. */
    private void addLatestAllocations(JobVersion version) {
        Search placements = past.back().with(Term.placementsOf(version.ref().job()));
        Set<String> replaced = new HashSet<>();
        for (Entry entry : past.find(placements, ALLOCATIONS_OF_A_JOB, any -> true)) {
            Allocation allocation = Past.placedBy(entry);
            if (allocation.version().incarnation().equals(version.ref().incarnation())
                    && !replaced.contains(allocation.id())) {
                addAllocation(allocation.id(), entry.index());
            }
            replaced.add(allocation.placement().previous());
        }
    }

    private void addNode(String id) {
        Search own = past.back().with(Term.nodeItself(id));
        Optional<Entry> registration = past.first(own, NodeEvent.NodeRegistered.class);
        registration.ifPresent(chain::add);
        // The latest silence is why it is down, or else why it had to register again.
        past.find(own.with(Term.type(NodeEvent.NodeFellSilent.class)), 1, any -> true)
                .forEach(chain::add);
        Stream.of(NodeEvent.NodeEligibilityChanged.class, NodeEvent.NodeDrainStarted.class, NodeEvent.NodeRemoved.class)
                .forEach(type -> past.first(own, type).ifPresent(chain::add));
        long drainedSince = chain.entries().stream()
                .filter(entry -> entry.event() instanceof NodeEvent.NodeDrainStarted)
                .mapToLong(Entry::index)
                .max()
                .orElse(0);
        past.first(own.notBefore(drainedSince), NodeEvent.NodeDrainEnded.class).ifPresent(chain::add);
    }
}
