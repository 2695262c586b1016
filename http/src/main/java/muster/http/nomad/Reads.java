package muster.http.nomad;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import muster.http.edge.ApiException;
import muster.http.edge.Encore;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.query.AgeOrder;
import muster.http.query.Answer;
import muster.http.query.Follower;
import muster.http.query.Listing;
import muster.http.query.Moments;
import muster.http.query.Queries;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.http.query.ServerSentEvents;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.History;
import muster.protocol.control.UnavailableException;
import muster.protocol.text.Durations;
import muster.protocol.view.ClusterState;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/** Nomad's conventions for reads: consistency, blocking and the index headers. Also Muster's streams and {@code at}. */
public final class Reads {
    private static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final ControlPlane control;
    private final Queries queries;
    private final Function<Result, Reply> nomadsWording = this::reply;
    private final Encore<Woken, Reply> replies =
            new Encore<>(woken -> woken.wording().apply(woken.result()));

    private record Woken(Result result, Function<Result, Reply> wording) {}

    public Reads(ControlPlane control, Queries queries) {
        this.control = control;
        this.queries = queries;
    }

    public AgeOrder ages() {
        return queries.ages();
    }

    public Route route(String pattern, Function<Request, Query> query) {
        return Route.get(pattern, request -> answer(request, query.apply(request)))
                .taking("index", "wait", "at");
    }

    /** A route for a list, which can be narrowed, filtered and paged. */
    public Route list(String pattern, BiFunction<Request, Listing, Query> query) {
        return Listing.listed(route(pattern, request -> query.apply(request, Listing.of(request.parameters()))));
    }

    /** A view that is as fresh as the request asks. */
    public CompletableFuture<ClusterState> view(Request request) {
        return request.resuming(freshEnough(request.parameters()));
    }

    private CompletionStage<ClusterState> freshEnough(Parameters parameters) {
        if (!parameters.flag("stale")) {
            return control.read(parameters.flag("consistent") ? Consistency.CONSISTENT : Consistency.DEFAULT);
        }
        if (parameters.flag("consistent")) {
            throw ApiException.badRequest("a read cannot be both stale and consistent");
        }
        if (control.view().index() == 0 && control.status().leader() == null) {
            throw new UnavailableException("this server has not read the journal yet");
        }
        return control.read(Consistency.STALE);
    }

    /** The state that a parameter such as {@code at} names, or without it the view. */
    public CompletableFuture<ClusterState> state(Request request, String parameter) {
        History history = control.history();
        return request.parameters().has(parameter)
                ? request.resuming(view(request)
                        .thenCompose(now -> Moments.indexOf(request.parameters(), parameter, now, history))
                        .thenCompose(history::stateAt))
                : view(request);
    }

    public CompletionStage<Reply> answer(Request request, Query query) {
        return answer(request, query, nomadsWording);
    }

    /** Answers in whichever form is asked for. All but a stream are worded by {@code reply}; readers that one write wakes share their reply if they pass equal functions. */
    public CompletionStage<Reply> answer(Request request, Query query, Function<Result, Reply> reply) {
        Parameters parameters = request.parameters();
        long index = parameters.number("index", 0);
        Duration wait = waitOf(parameters);
        if (parameters.has("at")) {
            if (index > 0 || request.wantsEventStream()) {
                throw ApiException.badRequest("the past does not change: \"at\" cannot be combined with waiting");
            }
            return view(request)
                    .thenCompose(now -> Moments.indexOf(parameters, now, control.history()))
                    .thenCompose(then -> queries.at(request, query, then))
                    .thenApply(reply);
        }
        if (request.wantsEventStream()) {
            long after = resumeAfter(request);
            // A query that cannot be answered is refused with a status, before the stream begins.
            return view(request)
                    .thenCompose(fresh -> queries.results().read(query))
                    .thenApply(current -> stream(request, frames(query, after)));
        }
        return request.resumingInline(freshEnough(parameters))
                .thenCompose(fresh -> queries.await(request, query, index, wait))
                .thenApply(result -> index > 0 ? replies.of(new Woken(result, reply)) : reply.apply(result));
    }

    public static long resumeAfter(Request request) {
        return requireNonNullElse(request.lastEventId(), request.parameters().number("index", Follower.FROM_CURRENT));
    }

    public Source<ByteString, NotUsed> frames(Query query, long after) {
        return queries.stream(query, after).map(ServerSentEvents::frame);
    }

    public static Reply stream(Request request, Source<ByteString, ?> frames) {
        request.park();
        return ServerSentEvents.reply(frames);
    }

    /** A number with no unit is milliseconds. */
    public static Duration waitOf(Parameters parameters) {
        String text = parameters.text("wait");
        Duration wait = Durations.parse(text.chars().allMatch(Character::isDigit) ? "0" + text + "ms" : text)
                .filter(duration -> !duration.isNegative())
                .orElseThrow(() -> parameters.invalid("wait", "a duration such as 30s or 5m"));
        return wait.isZero() ? DEFAULT_WAIT : Collections.min(List.of(wait, LONGEST_WAIT));
    }

    private Reply reply(Result result) {
        Answer answer = result.answer();
        Reply reply = answer.found() ? Reply.json(answer.body()) : Reply.text(404, answer.body());
        return stamped(reply, result.index(), answer.nextToken());
    }

    /** Adds the headers of a read of state. */
    public Reply stamped(Reply reply, long index, String nextToken) {
        ClusterStatus status = control.status();
        Reply stamped = reply.with("X-Nomad-Index", Long.toString(index))
                .with("X-Nomad-KnownLeader", Boolean.toString(status.leader() != null))
                .with("X-Nomad-LastContact", Long.toString(status.lastContact().toMillis()));
        return nextToken.isEmpty() ? stamped : stamped.with("X-Nomad-NextToken", nextToken);
    }

    /** The start of those bodies that repeat the headers of a read. */
    public static ObjectNode envelope(long index) {
        return Json.object()
                .put("Index", index)
                .put("KnownLeader", true)
                .put("LastContact", 0)
                .put("NextToken", "");
    }
}
