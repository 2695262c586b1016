package muster.scheduler.reconcile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.scheduler.match.Census;
import org.jspecify.annotations.Nullable;

/**
 * Compares a job's allocations with the version that is wanted. It looks only at the state, never at what an earlier
 * plan meant to do, so it carries on from any part of one.
 */
public final class Reconciler {
    private Reconciler() {}

    /** If {@code wanted} is null, nothing of the job is to run. */
    public static Needs reconcile(Situation situation, JobId job, @Nullable JobVersion wanted, Rollout rollout) {
        Needs needs = new Needs();
        Triage triage = new Triage(situation, needs);
        Map<String, List<Allocation>> byGroup = new HashMap<>();
        if (wanted != null) {
            wanted.spec().groups().forEach(group -> byGroup.put(group.name(), new ArrayList<>()));
        }
        for (Allocation allocation : situation.state().allocationsOf(job)) {
            List<Allocation> ofGroup = byGroup.get(allocation.group());
            if (wanted != null && ofGroup != null && isOfIncarnation(allocation, wanted)) {
                ofGroup.add(allocation);
            } else {
                triage.dismiss(allocation, StopReason.NOT_NEEDED);
            }
        }
        if (wanted != null) {
            reconcileGroups(situation, wanted, byGroup, rollout, needs);
        }
        return needs;
    }

    private static void reconcileGroups(
            Situation situation,
            JobVersion wanted,
            Map<String, List<Allocation>> byGroup,
            Rollout rollout,
            Needs needs) {
        Census upToDate = new Census(wanted.spec().region());
        byGroup.values().stream()
                .flatMap(List::stream)
                .filter(allocation -> allocation.version().equals(wanted.ref()) && situation.isUndisturbed(allocation))
                .forEach(allocation -> upToDate.add(
                        allocation.group(), situation.nodeOf(allocation).info(), 1));
        for (GroupSpec group : wanted.spec().groups()) {
            GroupWork work = new GroupWork(situation, wanted, group, rollout, upToDate, needs);
            List<Allocation> allocations = byGroup.getOrDefault(group.name(), List.of());
            if (!wanted.spec().type().runsOnEveryNode() || group.count() == 0) {
                new CountedGroup(work).reconcile(allocations);
            } else {
                new EveryNodeGroup(work).reconcile(allocations);
            }
        }
    }

    private static boolean isOfIncarnation(Allocation allocation, JobVersion version) {
        return allocation.version().incarnation().equals(version.ref().incarnation());
    }
}
