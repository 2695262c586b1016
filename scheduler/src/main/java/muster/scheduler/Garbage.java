package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import muster.protocol.acl.AccessCommand;
import muster.protocol.acl.Token;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.DesiredStatus;
import muster.protocol.deployment.Deployment;
import muster.protocol.entity.Command;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobOutcome;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.spec.JobType;
import muster.protocol.view.ClusterState;
import muster.protocol.view.JobStatus;
import muster.scheduler.reconcile.StopReason;

/** Finds what has ended long enough ago to be forgotten, and what no later plan depends on. */
public final class Garbage {
    private static final int MAX_IDS = 500;

    private final ClusterState state;
    private final Instant now;
    private final GcPolicy policy;
    private final boolean force;
    private final List<Command<?>> commands = new ArrayList<>();

    private Garbage(ClusterState state, Instant now, GcPolicy policy, boolean force) {
        this.state = state;
        this.now = now;
        this.policy = policy;
        this.force = force;
    }

    /**
     * The commands to submit, in any order. A dead batch job's allocations go only once the job has, lest it run again,
     * so a second round may find more. A third finds nothing new.
     *
     * @param force whether to disregard the policy's ages
     */
    public static List<Command<?>> collect(ClusterState state, Instant now, GcPolicy policy, boolean force) {
        Garbage garbage = new Garbage(state, now, policy, force);
        state.jobs().entities().values().forEach(garbage::sweep);
        state.nodes().entities().values().forEach(garbage::sweep);
        garbage.sweepTokens();
        return List.copyOf(garbage.commands);
    }

    private void sweepTokens() {
        Instant cutoff = force ? now : now.minus(policy.tokens());
        List<String> expired = state.access().tokens().values().stream()
                .filter(token -> token.isExpired(cutoff))
                .map(Token::accessor)
                .toList();
        for (int from = 0; from < expired.size(); from += MAX_IDS) {
            commands.add(
                    new AccessCommand.DeleteTokens(expired.subList(from, Math.min(expired.size(), from + MAX_IDS))));
        }
    }

    private void sweep(Job job) {
        List<Allocation> allocations = state.allocationsOf(job.id());
        JobVersion current = job.current();
        VersionRef dead = current != null && isDead(job, allocations) ? current.ref() : null;
        Set<String> named = new HashSet<>();
        for (Allocation allocation : allocations) {
            if (dead == null && !isExpired(allocation)) {
                named.add(allocation.assignment().evaluationId());
                named.add(allocation.assignment().deploymentId());
                named.add(allocation.desire().followUpEvaluation());
            }
        }
        boolean gone = dead != null || current == null;
        List<String> evaluations = job.evaluations().values().stream()
                .filter(evaluation -> !evaluation.isOpen() && !named.contains(evaluation.id()))
                .filter(evaluation ->
                        dead != null || isOld(Table.EVALUATION.row(evaluation.id()), ageFor(evaluation.type(), gone)))
                .map(Evaluation::id)
                .toList();
        // Without its deployment, the current version would be rolled out again.
        List<String> deployments = job.deployments().values().stream()
                .filter(deployment -> !deployment.status().isActive() && !named.contains(deployment.id()))
                .filter(deployment -> current == null || !deployment.version().equals(current.ref()))
                .filter(deployment ->
                        dead != null || isOld(Table.DEPLOYMENT.row(deployment.id()), policy.deployments()))
                .map(Deployment::id)
                .toList();
        if (dead != null) {
            JobOutcome outcome = JobOutcome.of(state.standing(job.id()).groups().values());
            commands.add(new JobCommand.Collect(job.id(), List.of(), List.of(), dead, outcome));
        }
        inParts(evaluations, part -> new JobCommand.Collect(job.id(), part, List.of(), null));
        inParts(deployments, part -> new JobCommand.Collect(job.id(), List.of(), part, null));
    }

    private void sweep(Node node) {
        Collection<Allocation> allocations = node.allocations().values();
        if (node.status() == NodeStatus.DOWN
                && isOld(node.statusSince(), policy.nodes())
                && allocations.size() <= MAX_IDS
                && allocations.stream().allMatch(this::isDispensable)) {
            commands.add(new NodeCommand.Remove(node.id(), true));
        } else {
            inParts(
                    allocations.stream()
                            .filter(this::isExpired)
                            .map(Allocation::id)
                            .toList(),
                    part -> new AllocationCommand.Collect(node.id(), part));
        }
    }

    private boolean isDead(Job job, List<Allocation> allocations) {
        return state.standing(job.id()).status() == JobStatus.DEAD
                && isOld(Table.JOB.row(job.id()), policy.jobs())
                && job.versions().values().stream().allMatch(version -> version.tag() == null)
                && job.evaluations().values().stream().noneMatch(Evaluation::isOpen)
                && job.deployments().values().stream()
                        .noneMatch(deployment -> deployment.status().isActive())
                && allocations.stream()
                        .allMatch(allocation -> allocation.clientStatus().isTerminal());
    }

    private boolean isExpired(Allocation allocation) {
        return isDispensable(allocation)
                && isOld(
                        Table.ALLOCATION.row(allocation.id()),
                        ageFor(
                                state.versionOf(allocation).spec().type(),
                                state.currentVersion(allocation.job()) == null));
    }

    /** An allocation that has ended may be the only record that its work is done, or of how often it failed. */
    private boolean isDispensable(Allocation allocation) {
        if (!allocation.clientStatus().isTerminal()) {
            return false;
        }
        Job job = state.job(allocation.job());
        JobVersion current = job == null ? null : job.current();
        if (job == null
                || current == null
                || current.stopped()
                || !current.ref().incarnation().equals(allocation.version().incarnation())
                || current.spec().group(allocation.group()) == null) {
            return true;
        }
        if (current.spec().type().runsToCompletion()) {
            return !allocation.version().equals(current.ref());
        }
        // No replacement can come on a node that is gone, and one that returns needs no record to be given another.
        if (current.spec().type() == JobType.SYSTEM
                && requireNonNull(state.node(allocation.nodeId())).status() == NodeStatus.DOWN) {
            return true;
        }
        boolean awaitsSuccessor = !StopReason.NOT_NEEDED.ended(allocation)
                && state.nextAllocation(allocation.id()) == null
                && state.standing(job.id()).group(allocation.group()).queued() > 0;
        return allocation.desire().status() != DesiredStatus.RUN && !awaitsSuccessor;
    }

    private Duration ageFor(JobType type, boolean jobIsGone) {
        return type.runsToCompletion() && !jobIsGone ? policy.batchEvaluations() : policy.evaluations();
    }

    private boolean isOld(Row row, Duration age) {
        return isOld(state.stamp(row).modifyTime(), age);
    }

    private boolean isOld(Instant time, Duration age) {
        return force || !now.isBefore(time.plus(age));
    }

    private void inParts(List<String> ids, Function<List<String>, Command<?>> command) {
        for (int from = 0; from < ids.size(); from += MAX_IDS) {
            commands.add(command.apply(List.copyOf(ids.subList(from, Math.min(ids.size(), from + MAX_IDS)))));
        }
    }
}
