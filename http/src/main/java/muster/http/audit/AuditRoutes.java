package muster.http.audit;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import muster.http.acl.Rules;
import muster.http.consul.kv.KvRoutes;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.WorkPool;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.query.Answer;
import muster.http.query.Moments;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.audit.Search;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.History;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;

/** The journal as an audit log, and what can be told from it. */
public final class AuditRoutes {
    private static final int DEFAULT_PER_PAGE = 1_000;
    private static final int SHORT_ID = 8;

    private final History history;
    private final Reads reads;
    private final WorkPool pool;

    private AuditRoutes(History history, Reads reads, WorkPool pool) {
        this.history = history;
        this.reads = reads;
        this.pool = pool;
    }

    /** The pool's threads wait for the journal, so no live read may be queued behind them. */
    public static List<Route> of(History history, Reads reads, WorkPool pool) {
        return new AuditRoutes(history, reads, pool).routes();
    }

    private List<Route> routes() {
        return List.of(
                reading("/v1/audit/events", this::events)
                        .taking("from", "to", "since", "until", "entity", "actor", "type", "allocation", "key")
                        .taking("reverse", "per_page", "next_token")
                        .needs(ReadableEntries.RULE),
                reading("/v1/audit/range", this::range).needs(ReadableEntries.RULE),
                Route.get("/v1/audit/diff", this::diff)
                        .taking("from", "to")
                        .needs(ReadableEntries.RULE.or(Rules.onSome(Realm.KEY, READ))),
                reading("/v1/audit/key/{key*}", this::key)
                        .taking("per_page", "next_token")
                        .needs(ask -> ask.may().allows(Realm.KEY, keyOf(ask.request()), READ)),
                explaining("/v1/audit/why/allocation/{id}", this::whyAllocation)
                        .needs(Rules.onSome(Realm.NAMESPACE, READ_JOB)),
                explaining("/v1/audit/why/job/{job*}", this::whyJob).needs(Rules.inNamespace(READ_JOB)),
                explaining("/v1/audit/why/node/{id}", this::whyNode).needs(Rules.NODE_READ));
    }

    /** A route that needs only entries, and takes {@code at} as their upper bound. */
    private Route reading(String pattern, BiFunction<Request, Past, Answer> answer) {
        return Route.get(pattern, request -> reads.view(request).thenCompose(now -> run(request, now, answer)))
                .taking("at");
    }

    /** A route that needs the state of its moment too. */
    private Route explaining(String pattern, BiFunction<Request, Past, Answer> answer) {
        return Route.get(
                        pattern,
                        request -> reads.state(request, "at").thenCompose(state -> run(request, state, answer)))
                .taking("at");
    }

    private CompletionStage<Reply> run(Request request, ClusterState state, BiFunction<Request, Past, Answer> answer) {
        Past past = new Past(history, state);
        request.onEnd(past::abandon);
        return pool.submit(() -> answer.apply(request, past))
                .thenApply(given -> reads.stamped(Reply.json(given.body()), state.index(), given.nextToken()));
    }

    private Answer events(Request request, Past past) {
        Parameters parameters = request.parameters();
        EntryFilter filter = EntryFilter.of(parameters);
        boolean reverse = parameters.flag("reverse");
        long token = parameters.number("next_token", 0);
        long first = kept(past, Math.max(parameters.number("from", 0), reverse ? 0 : token));
        long last = Math.min(moment(parameters, past), parameters.number("to", Long.MAX_VALUE));
        Instant since = parameters.time("since");
        Instant until = parameters.time("until");
        Search search = new Search(
                filter.clauses(),
                since == null ? first : Math.max(first, past.await(history.indexAt(since.minusNanos(1))) + 1),
                until == null ? last : Math.min(last, past.await(history.indexAt(until))),
                reverse);
        return page(parameters)
                .fill(
                        past,
                        reverse && token > 0 ? search.beyond(token + 1) : search,
                        Page.entries(filter.and(new ReadableEntries(request.sight(), past::ownerOf))));
    }

    /** An index that is named must still be kept. With none named, the oldest that is. */
    private long kept(Past past, long named) {
        long oldest = past.await(history.oldestIndex());
        if (named > 0 && named < oldest) {
            throw new BeforeRetentionException(named, oldest);
        }
        return Math.max(named, oldest);
    }

    private long moment(Parameters parameters, Past past) {
        if (!parameters.has("at")) {
            return past.state().index();
        }
        long index = past.await(Moments.indexOf(parameters, past.state(), history));
        long oldest = past.await(history.oldestIndex());
        if (index < oldest - 1) {
            throw new BeforeRetentionException(index, oldest);
        }
        return index;
    }

    private static Page page(Parameters parameters) {
        return new Page(parameters.count("per_page") == 0 ? DEFAULT_PER_PAGE : parameters.count("per_page"));
    }

    private Answer range(Request request, Past past) {
        return Answer.of(new Timeline(history, past).describe(moment(request.parameters(), past)));
    }

    private CompletionStage<Reply> diff(Request request) {
        if (!request.parameters().has("from")) {
            throw ApiException.badRequest("from is required: an index, or a time such as 2026-01-31T12:00:00Z");
        }
        return reads.state(request, "from")
                .thenCompose(from -> reads.state(request, "to")
                        .thenCompose(to -> run(request, to, (same, past) -> {
                            ObjectNode json = Json.object();
                            json.set("From", new Timeline.Point(from.index(), from.time()).json());
                            json.set("To", new Timeline.Point(to.index(), to.time()).json());
                            return Answer.of(json.set("Changes", new StateDiff(from, to, request.sight()).changes()));
                        })));
    }

    private static String keyOf(Request request) {
        return KvRoutes.keyAfter("/audit/key", request);
    }

    private Answer key(Request request, Past past) {
        Parameters parameters = request.parameters();
        KeyHistory values = new KeyHistory(past, keyOf(request));
        long last = Math.min(moment(parameters, past), parameters.number("next_token", Long.MAX_VALUE));
        return page(parameters).fill(past, values.search(last), values);
    }

    /** What does not exist is refused like what is hidden, unless nothing could be hidden from this caller. */
    private Answer whyAllocation(Request request, Past past) {
        Permissions may = request.sight();
        Optional<String> id = wholeAllocationId(past, request.path("id").toLowerCase(Locale.ROOT));
        Collection<String> namespaces = id.flatMap(past::ownerOf)
                .map(job -> Set.of(job.namespace()))
                .orElse(past.state().settings().allNamespaces().keySet());
        ApiException.requirePermission(namespaces.stream().allMatch(name -> may.inNamespace(name, READ_JOB)));
        return told(
                request,
                past,
                id.map(whole -> Why.allocation(past, whole)).orElse(List.of()),
                id.isPresent(),
                "allocation");
    }

    /** A short identifier will do, since no list can complete that of an allocation which has been collected. */
    private static Optional<String> wholeAllocationId(Past past, String given) {
        if (past.state().allocation(given) != null) {
            return Optional.of(given);
        }
        if (given.length() < SHORT_ID) {
            throw ApiException.badRequest(
                    "give at least the first %d characters of the allocation's ID".formatted(SHORT_ID));
        }
        return past.ofAllocation(past.back(), given, 1).stream()
                .map(entry -> ((AllocationEvent) entry.event()).id())
                .findFirst();
    }

    private Answer whyJob(Request request, Past past) {
        JobId job = Namespaces.job(request);
        return told(request, past, Why.job(past, job), past.state().currentVersion(job) != null, "job");
    }

    private Answer whyNode(Request request, Past past) {
        String id = request.path("id");
        return told(request, past, Why.node(past, id), past.state().node(id) != null, "node");
    }

    private static Answer told(Request request, Past past, Collection<Entry> chain, boolean exists, String what) {
        if (chain.isEmpty() && !exists) {
            throw ApiException.notFound(what + " not found");
        }
        Permissions may = request.sight();
        Narrator narrator = new Narrator(past, may.allows(Realm.NODE, READ));
        return Answer.list(chain.stream()
                .filter(new ReadableEntries(may, past::ownerOf))
                .map(entry -> EntryJson.write(entry).put("Summary", narrator.tell(entry))));
    }
}
