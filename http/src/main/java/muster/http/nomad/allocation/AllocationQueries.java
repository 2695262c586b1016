package muster.http.nomad.allocation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.http.nomad.Incarnations;
import muster.http.nomad.Visible;
import muster.http.nomad.job.StoredJobJson;
import muster.http.query.AgeOrder;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Assignment;
import muster.protocol.deployment.Deployment;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.node.Node;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The reads of allocations. */
public final class AllocationQueries {
    static final Lookup<Allocation> ONE =
            new Lookup<>(Table.ALLOCATION, "alloc", ClusterState::allocation, AllocationJson::whole);

    private AllocationQueries() {}

    private static Listing.Layout<Allocation> layout(
            ClusterState state, Listing listing, Function<Allocation, JsonNode> shown) {
        Map<VersionRef, JsonNode> jobs = new HashMap<>();
        return new Listing.Layout<>(
                allocation -> listing.byCreation(state, Table.ALLOCATION.row(allocation.id())),
                shown,
                allocation -> AllocationJson.filterable(
                        state,
                        allocation,
                        version -> jobs.computeIfAbsent(
                                version.ref(), same -> StoredJobJson.asSubmitted(state, version))));
    }

    private static Answer page(
            ClusterState state, Listing listing, Stream<Allocation> allocations, Function<Allocation, JsonNode> shown) {
        return listing.page(
                allocations.filter(allocation -> allocation.id().startsWith(listing.prefix())),
                layout(state, listing, shown));
    }

    private static Answer stubs(ClusterState state, Listing listing, Stream<Allocation> allocations) {
        return page(state, listing, allocations, allocation -> AllocationJson.stub(state, allocation));
    }

    public record All(AgeOrder ages, Visible visible, Listing listing, boolean withResources, boolean withTaskStates)
            implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ALLOCATION.startingWith(listing.prefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.pageInOrder(
                    listing.onwardByCreation(state, Table.ALLOCATION, ages, state::allocation)
                            .filter(allocation -> visible.shows(allocation.job())),
                    layout(state, listing, allocation -> shown(state, allocation)));
        }

        private JsonNode shown(ClusterState state, Allocation allocation) {
            ObjectNode json = AllocationJson.stub(state, allocation);
            if (withResources) {
                json.set(
                        "AllocatedResources",
                        new ResourceJson(allocation, state.versionOf(allocation).spec()).allocated());
            }
            return withTaskStates ? json : json.putNull("TaskStates");
        }
    }

    /** A job's allocations, and with {@code anyIncarnation} also those of an earlier job of the same name. */
    public record OfJob(JobId job, boolean anyIncarnation, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB_ALLOCATIONS.row(job), Table.JOB_SPEC.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            JobVersion current = state.currentVersion(job);
            return stubs(
                    state,
                    listing,
                    state.allocationsOf(job).stream()
                            .filter(allocation ->
                                    anyIncarnation || Incarnations.isPresent(current, allocation.version())));
        }
    }

    /** Whole allocations, each with its job. */
    public record OnNode(String nodeId, Visible visible, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.NODE_ALLOCATIONS.row(nodeId));
        }

        @Override
        public Answer answer(ClusterState state) {
            Node node = state.node(nodeId);
            Stream<Allocation> allocations = node == null ? Stream.empty() : node.allocations().values().stream();
            return page(
                    state,
                    listing,
                    allocations.filter(allocation -> visible.shows(allocation.job())),
                    allocation -> AllocationJson.whole(state, allocation));
        }
    }

    record OfEvaluation(String id, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.EVALUATION.row(id), Table.ALLOCATION.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            Evaluation evaluation = state.evaluation(id);
            return assigned(
                    state,
                    listing,
                    evaluation == null ? null : evaluation.job(),
                    assignment -> id.equals(assignment.evaluationId()));
        }
    }

    record OfDeployment(String id, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.DEPLOYMENT.row(id), Table.ALLOCATION.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            Deployment deployment = state.deployment(id);
            return assigned(
                    state,
                    listing,
                    deployment == null ? null : deployment.job(),
                    assignment -> id.equals(assignment.deploymentId()));
        }
    }

    private static Answer assigned(
            ClusterState state, Listing listing, @Nullable JobId job, Predicate<Assignment> wanted) {
        List<Allocation> candidates = job == null ? List.of() : state.allocationsOf(job);
        return stubs(state, listing, candidates.stream().filter(allocation -> wanted.test(allocation.assignment())));
    }
}
