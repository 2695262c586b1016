package muster.http.rpc;

import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.http.acl.Callers;
import muster.http.consul.catalog.CatalogQueries;
import muster.http.consul.catalog.HealthQueries;
import muster.http.consul.catalog.Selection;
import muster.http.consul.kv.KvQueries;
import muster.http.edge.Request;
import muster.http.filter.Filter;
import muster.http.nomad.service.ServiceRoutes;
import muster.http.nomad.variable.VariableRoutes;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Caller;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.acl.Workload;
import muster.protocol.agent.AwaitTemplateData;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Scope;
import muster.protocol.view.ClusterState;

/** Gives a client what its templates read, each thing with the rights of the task that reads it. */
record TemplateFeed(ControlPlane control, Callers callers, NewsPoll poll) {

    /** Reads through the leader first, so that a template never goes back to what a lagging server still has. */
    CompletionStage<AwaitTemplateData.Answer> await(Request request, AwaitTemplateData wanted) {
        request.parkUncounted();
        return request.resuming(control.read(Consistency.DEFAULT))
                .thenCompose(state -> request.resuming(poll.await(
                        request,
                        permitted(wanted, state),
                        refusals(wanted, state).findAny().isPresent() ? Duration.ZERO : wanted.maxWait())))
                .thenCompose(woken -> {
                    // A token may have lost or gained rights during the wait, which changes results but not their
                    // indexes.
                    ClusterState now = control.view();
                    return poll.gather(permitted(wanted, now), NewsPoll.Asked::differsFrom)
                            .thenApply(news -> new AwaitTemplateData.Answer(Stream.concat(
                                            refusals(wanted, now), news.stream().map(TemplateFeed::result))
                                    .toList()));
                });
    }

    private List<NewsPoll.Asked<Integer>> permitted(AwaitTemplateData wanted, ClusterState state) {
        List<NewsPoll.Asked<Integer>> asked = new ArrayList<>();
        for (int at = 0; at < wanted.interests().size(); at++) {
            AwaitTemplateData.Interest interest = wanted.interests().get(at);
            if (permits(interest, state)) {
                Query query = queryOf(interest.query(), callers.permissions(interest.token(), state));
                asked.add(NewsPoll.Asked.in(state, at, query, interest.seenIndex(), interest.fingerprint()));
            }
        }
        return asked;
    }

    /** Those that the client does not know of yet. */
    private Stream<AwaitTemplateData.Result> refusals(AwaitTemplateData wanted, ClusterState state) {
        return IntStream.range(0, wanted.interests().size())
                .filter(at -> !wanted.interests().get(at).refused()
                        && !permits(wanted.interests().get(at), state))
                .mapToObj(at -> new AwaitTemplateData.Result(at, 0, 0, null, "Permission denied"));
    }

    private static AwaitTemplateData.Result result(NewsPoll.News<Integer> news) {
        return new AwaitTemplateData.Result(news.subject(), news.index(), news.fingerprint(), news.body(), "");
    }

    /** A list that would hold nothing for want of rights is refused, so that no task starts on an empty file unawares. */
    private boolean permits(AwaitTemplateData.Interest interest, ClusterState state) {
        TemplateQuery query = interest.query();
        Permissions may = callers.permissions(interest.token(), state);
        return switch (query.kind()) {
            case KEY -> may.allows(Realm.KEY, query.name(), READ);
            case KEY_TREE -> may.allowsSomeUnder(Realm.KEY, query.name(), READ);
            case SERVICE -> may.allows(Realm.SERVICE, query.name(), READ);
            case SERVICES -> may.allowsSome(Realm.SERVICE, READ);
            case NODE -> may.allows(Realm.NODE, query.name(), READ);
            case NODES -> may.allowsSome(Realm.NODE, READ);
            case DATACENTERS -> true;
            case VARIABLE -> may.onVariable(query.namespace(), query.name(), READ);
            case VARIABLES -> may.onSomeVariable(query.namespace(), LIST);
            case NOMAD_SERVICE, NOMAD_SERVICES ->
                may.inNamespace(query.namespace(), READ_JOB) || isTaskIn(query.namespace(), interest.token(), state);
        };
    }

    private boolean isTaskIn(String namespace, String token, ClusterState state) {
        Caller caller = callers.identify(token, state);
        Workload task = caller == null ? null : caller.workload();
        return task != null && task.job().namespace().equals(namespace);
    }

    private Query queryOf(TemplateQuery query, Permissions may) {
        String datacenter = control.status().self().datacenter();
        Selection readable = Selection.filtered(datacenter, Filter.NONE, may);
        return switch (query.kind()) {
            case KEY -> new KvQueries.Bare(query.name());
            case KEY_TREE -> new KvQueries.Tree(query.name(), may);
            case SERVICES -> new CatalogQueries.Services(readable);
            // An instance is of no use without its node's address, so the right to the service covers that.
            case SERVICE ->
                new HealthQueries.Instances(
                        query.name(),
                        List.of(),
                        false,
                        Selection.filtered(datacenter, Filter.NONE, Permissions.MANAGEMENT));
            case NODES -> new CatalogQueries.Nodes(readable);
            case NODE -> new CatalogQueries.OneNode(query.name(), false, readable);
            case DATACENTERS -> new Datacenters(datacenter);
            case VARIABLE -> VariableRoutes.one(query.namespace(), query.name());
            case VARIABLES -> VariableRoutes.startingWith(query.namespace(), query.name(), may);
            case NOMAD_SERVICES -> ServiceRoutes.names(query.namespace());
            case NOMAD_SERVICE -> ServiceRoutes.instances(query.namespace(), query.name());
        };
    }

    private record Datacenters(String only) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of();
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.list(Stream.of(TextNode.valueOf(only)));
        }
    }
}
