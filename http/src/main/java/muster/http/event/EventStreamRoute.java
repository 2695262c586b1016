package muster.http.event;

import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Timers;
import muster.http.nomad.Reads;
import muster.http.query.ServerSentEvents;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.ControlPlane;
import muster.protocol.view.ClusterState;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** {@code /v1/event/stream}: every change, in order, once, as lines of JSON or as server-sent events. */
public final class EventStreamRoute {
    private static final ByteString HEARTBEAT = ByteString.fromString("{}\n");
    private static final ByteString COMMA = ByteString.fromString(",");
    private static final ByteString END = ByteString.fromString("]}");
    private static final ByteString NEWLINE = ByteString.fromString("\n");

    private final ControlPlane control;
    private final Reads reads;
    private final EventFeed feed;
    private final Executor pool;
    private final Timers timers;

    public EventStreamRoute(ControlPlane control, Reads reads, EventFeed feed, Executor pool, Timers timers) {
        this.control = control;
        this.reads = reads;
        this.feed = feed;
        this.pool = pool;
        this.timers = timers;
    }

    public Route route() {
        return Route.get("/v1/event/stream", this::open)
                .taking("topic", "index")
                .needs(ask -> Selection.of(ask.request(), ask.may()).isPermitted());
    }

    private CompletionStage<Reply> open(Request request) {
        Selection selection = Selection.of(request, request.sight());
        Long after = resumeAfter(request);
        return reads.view(request)
                .thenCompose(state -> requireKept(request, state, after))
                .thenApply(kept -> {
                    request.park();
                    EventReader reader = new EventReader(feed, control.history(), pool, timers, selection, after);
                    request.onEnd(reader::close);
                    Source<List<Notice>, NotUsed> entries = Source.unfoldResourceAsync(
                                    () -> CompletableFuture.completedFuture(reader),
                                    EventReader::next,
                                    done -> CompletableFuture.completedFuture(Done.getInstance()))
                            .mapConcat(EventStreamRoute::byEntry);
                    return request.wantsEventStream()
                            ? ServerSentEvents.reply(entries.map(notices ->
                                    ServerSentEvents.frame(notices.get(0).index(), "", batch(notices))))
                            : Reply.stream(
                                    ContentTypes.APPLICATION_JSON,
                                    entries.map(notices -> batch(notices).concat(NEWLINE))
                                            .keepAlive(ServerSentEvents.HEARTBEAT_INTERVAL, () -> HEARTBEAT));
                });
    }

    /** The header comes first: a browser that reconnects sends it with the URL that it began with. */
    private static @Nullable Long resumeAfter(Request request) {
        Long lastSeen = request.lastEventId();
        long from = request.parameters().number("index", 0);
        return lastSeen != null || from == 0 ? lastSeen : Long.valueOf(from - 1);
    }

    private CompletionStage<Boolean> requireKept(Request request, ClusterState state, @Nullable Long after) {
        if (after == null || after >= state.index()) {
            return CompletableFuture.completedFuture(true);
        }
        return request.resuming(control.history().oldestIndex()).thenApply(oldest -> {
            if (after + 1 < oldest) {
                throw new BeforeRetentionException(after + 1, oldest);
            }
            return true;
        });
    }

    private static Collection<List<Notice>> byEntry(List<Notice> notices) {
        return notices.stream()
                .collect(Collectors.groupingBy(Notice::index, TreeMap::new, Collectors.toList()))
                .values();
    }

    /** Nomad's {@code {"Index", "Events"}}, joined from the shared encodings without copying them. */
    private static ByteString batch(List<Notice> notices) {
        ByteString json = ByteString.fromString("{\"Index\":" + notices.get(0).index() + ",\"Events\":[");
        for (int i = 0; i < notices.size(); i++) {
            json = (i == 0 ? json : json.concat(COMMA)).concat(notices.get(i).json());
        }
        return json.concat(END);
    }
}
