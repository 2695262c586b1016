package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Transition;
import muster.protocol.entity.Decision;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Deliberation;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Periodic;
import muster.protocol.text.CronSchedule;
import muster.protocol.view.ClusterState;
import muster.scheduler.place.Placements;
import muster.scheduler.reconcile.Needs;
import muster.scheduler.reconcile.Request;
import org.pcollections.TreePMap;

/** A dry run of a registration, summed up by group. */
final class Preview {
    private enum Change {
        PLACE,
        STOP,
        MIGRATE,
        IN_PLACE,
        DESTRUCTIVE,
        CANARY,
        IGNORE,
        PREEMPTION
    }

    private final SortedMap<String, Map<Change, Integer>> counts = new TreeMap<>();

    private Preview() {}

    static PlanPreview of(ClusterState state, JobSpec spec, Instant now) {
        String evaluationId = Ids.derivedFrom("preview/" + state.index());
        JobVersion version = registered(state, spec, evaluationId, now);
        Evaluation evaluation = Evaluation.pending(evaluationId, version, Trigger.JOB_REGISTER);
        Planning planning = new Planning(state, evaluation, version, now, 0);
        Placements placements = planning.placements();

        Preview preview = new Preview();
        spec.groups().forEach(group -> preview.add(group.name(), Change.IGNORE, 0));
        preview.count(planning.needs());
        placements.evictions().forEach(eviction -> preview.add(eviction.group(), Change.PREEMPTION, 1));
        Periodic periodic = spec.periodic();
        return new PlanPreview(
                preview.byGroup(),
                placements.failures(),
                placements.evictions().stream()
                        .map(Placements.Eviction::allocationId)
                        .toList(),
                periodic == null || !periodic.enabled()
                        ? null
                        : CronSchedule.of(periodic).next(now));
    }

    private static JobVersion registered(ClusterState state, JobSpec spec, String evaluationId, Instant now) {
        JobId id = JobId.of(spec);
        Job job = state.job(id);
        Decision<Job> decision =
                JobCommand.Register.of(spec, evaluationId).decide(job, new Deliberation(id.entity(), job, state, now));
        if (decision.refusal() != null) {
            throw new IllegalArgumentException(decision.refusal().message());
        }
        for (Event<Job> event : decision.events()) {
            job = event.evolve(job);
        }
        return requireNonNull(requireNonNull(job).current());
    }

    private void count(Needs needs) {
        needs.staying().forEach(allocation -> add(allocation.group(), Change.IGNORE, 1));
        Set<String> migrating = new HashSet<>();
        for (Needs.Step step : needs.steps()) {
            Allocation before = step.before();
            if (step.event() instanceof AllocationEvent.AllocationUpdated) {
                reclassify(before.group(), Change.IN_PLACE);
            } else if (before.isLive() && !step.event().amend(before).isLive()) {
                boolean migrates = before.desire().transition() == Transition.MIGRATE && migrating.add(before.id());
                add(before.group(), migrates ? Change.MIGRATE : Change.STOP, 1);
            }
        }
        for (Request request : needs.requests()) {
            Allocation previous = request.succession().previous();
            String group = request.group().name();
            if (request.succession().displaced() != null) {
                reclassify(group, request.canary() ? Change.CANARY : Change.DESTRUCTIVE);
            } else if (previous == null || !migrating.contains(previous.id())) {
                add(group, request.canary() ? Change.CANARY : Change.PLACE, 1);
            }
        }
    }

    private void reclassify(String group, Change change) {
        add(group, Change.IGNORE, -1);
        add(group, change, 1);
    }

    private void add(String group, Change change, int count) {
        counts.computeIfAbsent(group, name -> new EnumMap<>(Change.class)).merge(change, count, Integer::sum);
    }

    private SortedMap<String, PlanPreview.GroupChanges> byGroup() {
        SortedMap<String, PlanPreview.GroupChanges> groups = new TreeMap<>();
        counts.forEach((group, count) -> groups.put(
                group,
                new PlanPreview.GroupChanges(
                        count.getOrDefault(Change.PLACE, 0),
                        count.getOrDefault(Change.STOP, 0),
                        count.getOrDefault(Change.MIGRATE, 0),
                        count.getOrDefault(Change.IN_PLACE, 0),
                        count.getOrDefault(Change.DESTRUCTIVE, 0),
                        count.getOrDefault(Change.CANARY, 0),
                        count.getOrDefault(Change.IGNORE, 0),
                        count.getOrDefault(Change.PREEMPTION, 0))));
        return TreePMap.from(groups);
    }
}
