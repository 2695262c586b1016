package muster.http.ui;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import muster.http.json.Json;
import muster.http.nomad.Visible;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Health;
import muster.protocol.job.JobId;
import muster.protocol.node.Node;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/**
 * Allocations with only what a table or a picture of them shows, at a fraction of the size of Nomad's list.
 *
 * @param job narrows them to one job of the namespace, unless it is empty
 * @param node narrows them to one node, unless it is empty
 */
record AllocationRows(Visible visible, String job, String node) implements Query {

    @Override
    public List<Scope> scopes() {
        if (!node.isEmpty()) {
            return List.of(Table.NODE_ALLOCATIONS.row(node));
        }
        return List.of(isOfOneJob() ? Table.JOB_ALLOCATIONS.row(jobId()) : Table.ALLOCATION.all());
    }

    @Override
    public Answer answer(ClusterState state) {
        return Answer.list(candidates(state)
                .filter(allocation -> visible.shows(allocation.job()))
                .filter(allocation -> job.isEmpty() || allocation.job().id().equals(job))
                .sorted(Comparator.comparing(Allocation::id))
                .map(allocation -> row(state, allocation)));
    }

    private boolean isOfOneJob() {
        return !job.isEmpty() && !visible.spansNamespaces();
    }

    private JobId jobId() {
        return new JobId(visible.namespace(), job);
    }

    private Stream<Allocation> candidates(ClusterState state) {
        if (node.isEmpty() && isOfOneJob()) {
            return state.allocationsOf(jobId()).stream();
        }
        Stream<Node> nodes =
                node.isEmpty() ? state.nodes().entities().values().stream() : Stream.ofNullable(state.node(node));
        return nodes.flatMap(each -> each.allocations().values().stream());
    }

    private static ObjectNode row(ClusterState state, Allocation allocation) {
        Health health = allocation.health();
        return Json.object()
                .put("ID", allocation.id())
                .put("Name", allocation.name())
                .put("Namespace", allocation.job().namespace())
                .put("JobID", allocation.job().id())
                .put("JobVersion", allocation.version().number())
                .put("NodeID", allocation.nodeId())
                .put(
                        "NodeName",
                        requireNonNull(state.node(allocation.nodeId())).info().name())
                .put("ClientStatus", allocation.clientStatus().label())
                .put("DesiredStatus", allocation.desire().status().label())
                .put("Healthy", health == null ? null : health.healthy())
                .put("Replaced", state.nextAllocation(allocation.id()) != null)
                .put("CPU", allocation.claim().resources().cpuMhz())
                .put("MemoryMB", allocation.claim().resources().memoryMb())
                .put(
                        "CreateTime",
                        Json.nanos(state.stamp(Table.ALLOCATION.row(allocation.id()))
                                .createTime()));
    }
}
