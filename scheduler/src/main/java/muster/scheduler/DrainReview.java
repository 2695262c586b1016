package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.entity.Command;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.node.Drain;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobType;
import muster.protocol.view.ClusterState;
import muster.scheduler.place.NodeSteps;
import org.pcollections.TreePMap;

/**
 * Decides which allocations leave a draining node next. Services go at the pace of their {@code migrate} blocks, batch
 * work is left to finish, system jobs go last, and the deadline ends all waiting.
 */
public final class DrainReview {
    private final ClusterState state;
    /** What leaves next, by job and then by node. Hundreds of draining nodes may share a job of thousands. */
    private final Map<JobId, Map<String, List<Allocation>>> chosen = new HashMap<>();

    /** Serves the reviews of any nodes in this one state. */
    public DrainReview(ClusterState state) {
        this.state = state;
    }

    /** The commands to submit, in order. Usually there are none. */
    public List<Command<?>> of(String nodeId, Instant now) {
        Node node = state.node(nodeId);
        Drain drain = node == null ? null : node.maintenance().drain();
        if (node == null || drain == null) {
            return List.of();
        }
        boolean forced = drain.forceAt() != null && !now.isBefore(drain.forceAt());
        List<Allocation> remaining = node.allocations().values().stream()
                .filter(allocation -> forced
                        ? allocation.isLive()
                        : !allocation.clientStatus().isTerminal())
                .filter(allocation -> !drain.ignoreSystemJobs() || typeOf(allocation) != JobType.SYSTEM)
                .toList();
        if (remaining.isEmpty()) {
            return List.of(new NodeCommand.EndDrain(nodeId, true, false, TreePMap.empty()));
        }
        List<Allocation> unmarked =
                remaining.stream().filter(DrainReview::staysPut).toList();
        boolean onlySystemJobs = remaining.stream().allMatch(allocation -> typeOf(allocation) == JobType.SYSTEM);
        NodeSteps steps = new NodeSteps();
        for (Allocation leaving : forced || onlySystemJobs ? unmarked : servicesToMove(nodeId, unmarked)) {
            steps.add(nodeId, new AllocationEvent.AllocationMarked(leaving.id(), Transition.MIGRATE));
        }
        return List.copyOf(steps.commands());
    }

    private List<Allocation> servicesToMove(String nodeId, List<Allocation> unmarked) {
        return unmarked.stream()
                .filter(allocation -> typeOf(allocation) == JobType.SERVICE)
                .map(Allocation::job)
                .distinct()
                .map(job -> chosen.computeIfAbsent(
                        job, same -> nextOfJob(job).collect(Collectors.groupingBy(Allocation::nodeId))))
                .flatMap(byNode -> byNode.getOrDefault(nodeId, List.of()).stream())
                .toList();
    }

    private Stream<Allocation> nextOfJob(JobId job) {
        JobVersion current = state.currentVersion(job);
        if (current == null || current.stopped()) {
            return Stream.empty();
        }
        Map<String, List<Allocation>> byGroup = state.allocationsOf(job).stream()
                .filter(DrainReview::staysPut)
                .collect(Collectors.groupingBy(Allocation::group));
        return current.spec().groups().stream()
                .flatMap(group -> nextOfGroup(group, byGroup.getOrDefault(group.name(), List.of())));
    }

    /** Chooses among all draining nodes, so that their reviews share one allowance. */
    private Stream<Allocation> nextOfGroup(GroupSpec group, List<Allocation> allocations) {
        int maxParallel =
                group.migrate() == null ? 1 : Math.max(1, group.migrate().maxParallel());
        long serving = allocations.stream().filter(DrainReview::hasComeUp).count();
        List<Allocation> draining = allocations.stream()
                .filter(allocation -> requireNonNull(state.node(allocation.nodeId()))
                                .maintenance()
                                .drain()
                        != null)
                .toList();
        long allowance = Math.max(0, Math.min(serving, group.count()) - group.count() + maxParallel);
        return Stream.concat(
                draining.stream().filter(allocation -> allocation.clientStatus() == ClientStatus.PENDING),
                draining.stream()
                        .filter(allocation -> allocation.clientStatus() == ClientStatus.RUNNING)
                        .limit(allowance));
    }

    /** An unhealthy verdict counts too: it will never change, so waiting for a better one would only stall the drain. */
    private static boolean hasComeUp(Allocation allocation) {
        return allocation.clientStatus() == ClientStatus.RUNNING && allocation.health() != null;
    }

    private static boolean staysPut(Allocation allocation) {
        return allocation.isLive() && allocation.desire().transition() == Transition.NONE;
    }

    private JobType typeOf(Allocation allocation) {
        return state.versionOf(allocation).spec().type();
    }
}
