package muster.http.watch;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Timers;
import muster.http.edge.WorkPool;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** Posts over HTTP. It follows no redirect, and its errors leave out the URL, which may carry a credential. */
public final class HttpCourier implements Courier, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    /** Looking up a host's name blocks one of them. */
    private static final int THREADS = 4;

    private final Timers timers;
    private final WorkPool pool = new WorkPool("webhook", THREADS);
    private @Nullable HttpClient client;

    public HttpCourier(Timers timers) {
        this.timers = timers;
    }

    /** Made on first use, since most clusters have no webhook and a client costs a thread and megabytes. */
    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(PATIENCE)
                    .executor(pool)
                    .build();
        }
        return client;
    }

    @Override
    public CompletionStage<String> post(String url, String watch, long index, Body body) {
        return CompletableFuture.completedFuture(url)
                .thenComposeAsync(target -> send(request(URI.create(target), watch, index, body)), pool)
                .handle((response, failure) -> failure != null
                        ? describe(ApiException.causeOf(failure))
                        : response.statusCode() / 100 == 2 ? "" : "the webhook answered " + response.statusCode());
    }

    private CompletableFuture<HttpResponse<Void>> send(HttpRequest request) {
        CompletableFuture<HttpResponse<Void>> response =
                client().sendAsync(request, HttpResponse.BodyHandlers.discarding());
        // A request's own timeout ends with the headers; cancelling also covers a body that never ends.
        Runnable disarm = timers.after(PATIENCE, () -> response.cancel(true));
        return response.whenComplete((done, failure) -> disarm.run());
    }

    private static HttpRequest request(URI uri, String watch, long index, Body body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .header("Content-Type", "application/json")
                .header("X-Muster-Watch", watch)
                .header("X-Muster-Index", Long.toString(index))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body.bytes().toArrayUnsafe()));
        if (uri.getUserInfo() != null) {
            request.header(
                    "Authorization", "Basic " + Bytes.utf8(uri.getUserInfo()).toBase64());
        }
        return request.build();
    }

    /** The same trouble always has the same words, so that a webhook that stays down adds one entry to the journal. */
    private static String describe(Throwable failure) {
        if (failure instanceof CancellationException || failure instanceof java.net.http.HttpTimeoutException) {
            return "the webhook did not answer within %d s".formatted(PATIENCE.toSeconds());
        }
        if (failure instanceof javax.net.ssl.SSLException) {
            return "no TLS connection to the webhook could be made: check its certificate";
        }
        return failure instanceof ConnectException
                ? "the webhook's host is unknown or refused the connection"
                : "the connection to the webhook broke before it answered";
    }

    @Override
    public void close() {
        pool.close();
    }
}
