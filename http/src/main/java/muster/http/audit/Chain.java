package muster.http.audit;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.deployment.DeploymentEvent;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobEvent;
import muster.protocol.journal.Entry;
import muster.protocol.node.NodeEvent;

/** Entries, each together with what led to it. */
final class Chain {
    /** A job that gets its room bit by bit leaves an evaluation for each bit, every one caused by the last. */
    private static final int MOST_HOPS = 12;

    private final Past past;
    private final SortedMap<Long, Entry> entries = new TreeMap<>();

    Chain(Past past) {
        this.past = past;
    }

    /** In the order in which they happened, so a cause comes before its effects. */
    Collection<Entry> entries() {
        return entries.values();
    }

    void add(Entry entry) {
        add(entry, MOST_HOPS);
    }

    private void add(Entry entry, int hops) {
        if (entries.putIfAbsent(entry.index(), entry) != null || hops == 0) {
            return;
        }
        if (entry.cause() > 0 && hasTrueCause(entry)) {
            past.entry(entry.cause()).ifPresent(cause -> add(cause, hops - 1));
        }
        unrecordedCauses(entry).forEach(cause -> add(cause, hops - 1));
    }

    /** Reports and removals travel in bundles, and name as their cause whichever came first in theirs. */
    private static boolean hasTrueCause(Entry entry) {
        return !(entry.event() instanceof AllocationEvent.AllocationReported)
                && !entry.actor().equals("gc");
    }

    /** An entry has room for one cause, and an evaluation that is already waiting takes on whatever happens next. */
    private List<Entry> unrecordedCauses(Entry entry) {
        Search earlier = Search.backFrom(entry.index() - 1);
        if (entry.event() instanceof AllocationEvent.AllocationLost
                || entry.event() instanceof AllocationEvent.AllocationDisconnected) {
            Search ofNode = earlier.with(Term.nodeItself(entry.entity().key()));
            return past.first(ofNode, NodeEvent.NodeFellSilent.class).stream().toList();
        }
        Search ofJob = earlier.with(Term.entity(entry.entity()));
        if (entry.event() instanceof EvaluationEvent.EvaluationCreated created
                && created.evaluation().trigger() == Trigger.DEPLOYMENT_WATCHER) {
            // The newest of these is the deployment's start, or whatever has changed its course since.
            List<Term> turns = List.of(
                    Term.type(DeploymentEvent.DeploymentStarted.class),
                    Term.type(DeploymentEvent.DeploymentPromoted.class),
                    Term.type(DeploymentEvent.DeploymentStatusChanged.class),
                    Term.type(JobEvent.JobRegistered.class));
            return past.find(ofJob.withAny(turns), 1, any -> true);
        }
        if (entry.event() instanceof DeploymentEvent && !(entry.event() instanceof DeploymentEvent.DeploymentStarted)) {
            return past.first(ofJob, DeploymentEvent.DeploymentStarted.class).stream()
                    .toList();
        }
        if (entry.event() instanceof JobEvent.JobRegistered && entry.actor().equals("deployment-watcher")) {
            return past.first(ofJob, DeploymentEvent.DeploymentStatusChanged.class).stream()
                    .toList();
        }
        return List.of();
    }
}
