package muster.http.watch;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Follower;
import muster.http.query.Listing;
import muster.http.query.Queries;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.protocol.acl.Permissions;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Named watches: their definitions and their streams. */
public final class WatchRoutes {
    private static final Pattern NAME = Pattern.compile("[\\w.:-]{1,128}");
    private static final int MOST_WATCHES = 10_000;

    private final ControlPlane control;
    private final Reads reads;
    private final Writes writes;
    private final Queries queries;

    private WatchRoutes(ControlPlane control, Reads reads, Writes writes, Queries queries) {
        this.control = control;
        this.reads = reads;
        this.writes = writes;
        this.queries = queries;
    }

    public static List<Route> of(ControlPlane control, Reads reads, Writes writes, Queries queries) {
        WatchRoutes routes = new WatchRoutes(control, reads, writes, queries);
        return List.of(
                reads.list("/v1/watches", (request, listing) -> new All(request.sight(), listing))
                        .needs(ask -> WatchRights.readsAny(ask.may())),
                reads.route("/v1/watch/{name}", request -> new One(request.path("name"), request.sight()))
                        .needs(WatchRoutes::mayRead),
                Route.get("/v1/watch/{name}/stream", routes::stream)
                        .taking("index")
                        .needs(WatchRoutes::mayRead),
                Route.put("/v1/watch/{name}", routes::put).needs(WatchRoutes::mayDefine),
                Route.delete(
                                "/v1/watch/{name}",
                                request -> routes.change(request, new WatchCommand.Delete(request.path("name"))))
                        .needs(WatchRoutes::mayChange));
    }

    private static boolean mayRead(Rule.Inquiry ask) {
        Watch watch = ask.state().watches().get(ask.request().path("name"));
        // One that does not exist is refused like one that is hidden.
        return watch == null
                ? ask.may().isManagement()
                : WatchRights.reads(ask.may(), watch.definition().target());
    }

    private static boolean mayChange(Rule.Inquiry ask) {
        return WatchRights.readsAny(ask.may())
                && WatchRights.changes(
                        ask.may(), ask.state().watches().get(ask.request().path("name")));
    }

    private static boolean mayDefine(Rule.Inquiry ask) {
        return mayChange(ask) && WatchRights.defines(ask.may(), definitionIn(ask.request()));
    }

    private static WatchDefinition definitionIn(Request request) {
        return WatchJson.read(request.json(), Namespaces.ofBody(request));
    }

    private CompletionStage<Reply> put(Request request) {
        String name = request.path("name");
        if (!NAME.matcher(name).matches()) {
            throw ApiException.badRequest("a watch's name has 1 to 128 letters, digits and the signs - _ . :");
        }
        if (name.startsWith(DeclareWatches.NAME_PREFIX)) {
            throw ApiException.badRequest("names that start with \"%s\" are for the watches in agents' configurations"
                    .formatted(DeclareWatches.NAME_PREFIX));
        }
        WatchDefinition definition = definitionIn(request);
        Map<String, Watch> existing = writes.view().watches();
        if (existing.size() >= MOST_WATCHES && !existing.containsKey(name)) {
            throw new ApiException(409, "the cluster has its limit of %d watches".formatted(MOST_WATCHES));
        }
        return change(request, new WatchCommand.Define(name, definition));
    }

    private CompletionStage<Reply> change(Request request, WatchCommand command) {
        return writes.submit(request, command)
                .thenApply(outcome -> Writes.reply(
                        outcome.reached(),
                        Json.object()
                                .put("Name", command.name())
                                .put(
                                        "ModifyIndex",
                                        writes.view()
                                                .stamp(Table.WATCH.row(command.name()))
                                                .modifyIndex())));
    }

    private CompletionStage<Reply> stream(Request request) {
        String name = request.path("name");
        long after = Reads.resumeAfter(request);
        Permissions may = request.sight();
        return reads.view(request).thenApply(state -> {
            ApiException.found(state.watches().get(name), "watch");
            long definedAt = state.stamp(Table.WATCH.row(name)).modifyIndex();
            return Reads.stream(
                    request,
                    queries.stream(new Definition(name, may), Follower.FROM_CURRENT)
                            .takeWhile(definition -> definition.answer().found(), true)
                            .switchMap(definition -> results(
                                    name,
                                    may,
                                    definition,
                                    definition.index() == definedAt ? after : Follower.FROM_CURRENT)));
        });
    }

    private Source<ByteString, NotUsed> results(String name, Permissions may, Result definition, long after) {
        Watch watch = writes.view().watches().get(name);
        return watch == null
                        || !definition.answer().found()
                        || !WatchRights.reads(may, watch.definition().target())
                ? Source.empty()
                : reads.frames(WatchJson.queryOf(watch.definition().target(), control, may), after);
    }

    /** Changes with what a watch looks at, and not with its webhook or cursor. */
    record Definition(String name, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.WATCH.row(name));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(
                    readable(state, name, may),
                    "watch",
                    watch -> Json.array().add(watch.definition().target().toString()));
        }
    }

    private static @Nullable Watch readable(ClusterState state, String name, Permissions may) {
        Watch watch = state.watches().get(name);
        return watch != null && WatchRights.reads(may, watch.definition().target()) ? watch : null;
    }

    record One(String name, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.WATCH_CURSOR.row(name));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(readable(state, name, may), "watch", watch -> WatchJson.write(state, watch, may));
        }
    }

    record All(Permissions may, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.WATCH_CURSOR.startingWith(listing.prefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.pageInOrder(
                    listing.onwardIn(state.watches(), listing.prefix())
                            .filter(watch ->
                                    WatchRights.reads(may, watch.definition().target())),
                    Listing.Layout.<Watch>of(
                            watch -> Listing.Position.of(watch.name()), watch -> WatchJson.write(state, watch, may)));
        }
    }
}
