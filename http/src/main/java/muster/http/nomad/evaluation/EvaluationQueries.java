package muster.http.nomad.evaluation;

import static java.util.Objects.requireNonNull;
import static muster.protocol.acl.Capability.READ_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.http.nomad.Writes;
import muster.http.query.AgeOrder;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The reads of evaluations. */
public final class EvaluationQueries {
    private EvaluationQueries() {}

    public static List<Route> routes(Reads reads, Writes writes) {
        return List.of(
                new EvaluationRemoval(writes).route(),
                reads.list("/v1/evaluations", (request, listing) -> all(reads, request, listing))
                        .taking("job", "status")
                        .needs(Rules.listing(READ_JOB)),
                reads.route(
                                "/v1/evaluations/count",
                                request -> new Count(all(reads, request, Listing.of(request.parameters()))))
                        .taking("job", "status", "prefix", "filter")
                        .needs(Rules.listing(READ_JOB)),
                reads.route(
                                "/v1/evaluation/{id}",
                                request -> new One(
                                        request.path("id"), request.parameters().flag("related")))
                        .taking("related")
                        .needs(Rules.of(Rules.Owner.EVALUATION, READ_JOB)),
                reads.list(
                                "/v1/job/{job*}/evaluations",
                                (request, listing) -> new OfJob(Namespaces.job(request), listing))
                        .needs(Rules.inNamespace(READ_JOB)));
    }

    private static All all(Reads reads, Request request, Listing listing) {
        return new All(
                reads.ages(),
                Visible.of(request, READ_JOB),
                listing,
                request.parameters().text("job"),
                request.parameters().text("status"));
    }

    private static Answer page(ClusterState state, Listing listing, Stream<Evaluation> evaluations) {
        return listing.page(evaluations, layout(state, listing));
    }

    private static Listing.Layout<Evaluation> layout(ClusterState state, Listing listing) {
        return new Listing.Layout<>(
                evaluation -> listing.byCreation(state, Table.EVALUATION.row(evaluation.id())),
                evaluation -> EvaluationJson.write(state, evaluation),
                evaluation -> EvaluationJson.complete(state, evaluation));
    }

    /** An empty job or status stands for any. */
    public record All(AgeOrder ages, Visible visible, Listing listing, String job, String status) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.EVALUATION.startingWith(listing.prefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.pageInOrder(
                    wanted(listing.onwardByCreation(state, Table.EVALUATION, ages, state::evaluation)),
                    layout(state, listing));
        }

        private Stream<Evaluation> candidates(ClusterState state) {
            return wanted(Ranges.startingWith(state.jobs().evaluations(), listing.prefix()).keySet().stream()
                    .map(id -> requireNonNull(state.evaluation(id))));
        }

        private Stream<Evaluation> wanted(Stream<Evaluation> evaluations) {
            return evaluations
                    .filter(evaluation -> visible.shows(evaluation.job()))
                    .filter(evaluation ->
                            job.isEmpty() || job.equals(evaluation.job().id()))
                    .filter(evaluation -> status.isEmpty()
                            || status.equals(evaluation.status().label()));
        }
    }

    record Count(All of) implements Query {
        @Override
        public List<Scope> scopes() {
            return of.scopes();
        }

        @Override
        public Answer answer(ClusterState state) {
            long count = of.candidates(state)
                    .filter(evaluation ->
                            of.listing().filter().accepts(() -> EvaluationJson.complete(state, evaluation)))
                    .count();
            return Answer.of(Reads.envelope(indexIn(state)).put("Count", count));
        }
    }

    record One(String id, boolean withRelated) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(withRelated ? Table.EVALUATION.all() : Table.EVALUATION.row(id));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(state.evaluation(id), "eval", evaluation -> {
                ObjectNode json = EvaluationJson.write(state, evaluation);
                List<Evaluation> related = withRelated ? related(state, evaluation) : List.of();
                return related.isEmpty()
                        ? json
                        : json.set("RelatedEvals", Json.array(related, other -> EvaluationJson.write(state, other)));
            });
        }

        /** All that can be reached through previous, next and blocked evaluations. */
        private static List<Evaluation> related(ClusterState state, Evaluation start) {
            List<Evaluation> reached = new ArrayList<>(List.of(start));
            Set<String> seen = new HashSet<>(Set.of(start.id()));
            for (int i = 0; i < reached.size(); i++) {
                Evaluation from = reached.get(i);
                Stream.of(from.previous(), from.result().next(), from.result().blocked())
                        .filter(Objects::nonNull)
                        .filter(seen::add)
                        .map(state::evaluation)
                        .filter(Objects::nonNull)
                        .forEach(reached::add);
            }
            return reached.subList(1, reached.size());
        }
    }

    record OfJob(JobId job, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB_EVALUATIONS.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            return page(
                    state,
                    listing,
                    Ranges.startingWith(Job.orEmpty(state.job(job), job).evaluations(), listing.prefix())
                            .values()
                            .stream());
        }
    }
}
