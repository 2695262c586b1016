package muster.http.rpc;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.http.edge.Reply;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.AsPublisher;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.reactivestreams.Publisher;

/**
 * Joins a caller's connection to one that a node opened, byte for byte, each as fast as the other reads. The websocket
 * in it is between those two, so a node speaks the same one here as at its own port.
 */
final class Tunnel {
    /** If one end's connection is gone before it is switched, the other's ends after this. */
    private static final Duration MEETING_PATIENCE = Duration.ofSeconds(10);

    private final CompletableFuture<Publisher<ByteString>> fromCaller = expected();
    private final CompletableFuture<Publisher<ByteString>> fromNode = expected();

    private static CompletableFuture<Publisher<ByteString>> expected() {
        return new CompletableFuture<Publisher<ByteString>>().orTimeout(MEETING_PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    Reply callersEnd(String protocol) {
        return Reply.switching(protocol, end(fromCaller, fromNode));
    }

    Reply nodesEnd(String protocol) {
        return Reply.switching(protocol, end(fromNode, fromCaller));
    }

    private static Flow<ByteString, ByteString, NotUsed> end(
            CompletableFuture<Publisher<ByteString>> own, CompletableFuture<Publisher<ByteString>> other) {
        return Flow.fromSinkAndSource(
                Sink.<ByteString>asPublisher(AsPublisher.WITHOUT_FANOUT).mapMaterializedValue(own::complete),
                Source.completionStageSource(other.thenApply(Source::fromPublisher)));
    }
}
