package muster.http.port;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import muster.http.edge.Admission;
import muster.http.edge.Lifetime;
import muster.http.edge.Request;
import muster.http.edge.Usage;
import muster.http.socket.Link;
import muster.http.socket.LinkStage;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.HttpProtocols;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.TLSProtocol;
import org.apache.pekko.stream.javadsl.BidiFlow;
import org.apache.pekko.stream.javadsl.Flow;
import org.jspecify.annotations.Nullable;

/**
 * One admitted connection: its requests, one at a time, each of which ends when the caller leaves.
 *
 * <p>One write may wake thousands of blocking queries, and a pass through each one's stream costs four times what its
 * socket does. So the answer to a request that has waited goes straight to the socket. The request is tidied away
 * afterwards, and Pekko is given a stand-in, whose bytes are dropped.
 */
final class Connection implements Link.Observer {
    private static final HttpResponse STAND_IN = HttpResponse.create().withStatus(204);
    /** Long enough for the others to be woken. The caller's next request cuts it short. */
    private static final Duration STAND_IN_DELAY = Duration.ofMillis(200);

    /**
     * What the connections of a port share.
     *
     * @param openers builds their streams, which is slow enough that a crowd of new ones would hold up the old
     * @param working counts the requests that have neither parked nor ended
     */
    record Shared(
            Admission admission,
            Exchanges exchanges,
            BidiFlow<HttpResponse, TLSProtocol.SslTlsOutbound, TLSProtocol.SslTlsInbound, HttpRequest, NotUsed> http,
            Materializer materializer,
            Executor openers,
            AtomicInteger working,
            Usage usage) {}

    private final Link link;
    private final Shared shared;
    private final LinkStage stage;
    private volatile @Nullable Lifetime latest;

    // Used by one request at a time.
    private long answered;
    /** While this holds, each response was one element of the stream, so counting tells whether all have gone out. */
    private boolean onlyWholeMessages = true;

    // Used only on the link's thread.
    private boolean opened;
    private @Nullable CompletableFuture<HttpResponse> owedToPekko;

    Connection(Link link, Shared shared) {
        this.link = link;
        this.shared = shared;
        stage = new LinkStage(link);
    }

    @Override
    public void arrived() {
        if (!opened) {
            opened = true;
            shared.openers().execute(this::open);
        }
        giveStandIn();
        stage.wake();
    }

    private void open() {
        if (link.isOpen()) {
            Flow.of(HttpRequest.class)
                    .mapAsync(1, this::answer)
                    .join(shared.http().join(Flow.fromGraph(stage)))
                    .addAttributes(link.ownThread())
                    .run(shared.materializer());
        }
    }

    @Override
    public void hungUp() {
        if (!opened) {
            link.abort();
        }
        endRequest();
        giveStandIn();
        stage.wake();
    }

    @Override
    public void closed() {
        shared.admission().disconnect(link.client());
        stage.wake();
    }

    private void endRequest() {
        Lifetime lifetime = latest;
        if (lifetime != null) {
            lifetime.end();
        }
    }

    private CompletionStage<HttpResponse> answer(HttpRequest request) {
        endRequest();
        Lifetime lifetime = new Lifetime(link, shared.working(), shared.usage());
        latest = lifetime;
        if (link.hasHungUp()) {
            lifetime.end();
        }
        boolean staysOpen = staysOpen(request);
        return shared.exchanges().answer(request, lifetime).thenCompose(response -> {
            onlyWholeMessages &=
                    request.entity() instanceof HttpEntity.Strict && response.entity() instanceof HttpEntity.Strict;
            boolean mayGoAhead = stage.passed() == answered++ && onlyWholeMessages && lifetime.hasParked() && staysOpen;
            if (mayGoAhead) {
                lifetime.stopWaiting();
                return sendAhead(response);
            }
            if (response.entity() instanceof HttpEntity.Strict) {
                lifetime.end();
            }
            return CompletableFuture.completedFuture(response);
        });
    }

    private static boolean staysOpen(HttpRequest request) {
        String wish = Request.header(request, "Connection");
        return request.protocol().equals(HttpProtocols.HTTP_1_1)
                && (wish.isEmpty() || wish.equalsIgnoreCase("keep-alive"));
    }

    private CompletionStage<HttpResponse> sendAhead(HttpResponse response) {
        CompletableFuture<HttpResponse> forPekko = new CompletableFuture<>();
        link.later(() -> {
            if (!WholeResponses.offer(response, link)) {
                endRequest();
                forPekko.complete(response);
                return;
            }
            stage.skipNext();
            owedToPekko = forPekko;
            if (link.hasHungUp()) {
                giveStandIn();
            } else {
                link.after(STAND_IN_DELAY, this::giveStandIn);
            }
        });
        return forPekko;
    }

    private void giveStandIn() {
        if (owedToPekko != null) {
            endRequest();
            owedToPekko.complete(STAND_IN);
            owedToPekko = null;
        }
    }
}
