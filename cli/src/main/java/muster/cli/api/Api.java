package muster.cli.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import muster.cli.terminal.CommandFailure;
import muster.client.api.port.WebSocket;
import muster.persistence.embedded.Preflight;
import org.jspecify.annotations.Nullable;

/** An agent's HTTP API. It uses {@link HttpURLConnection}, as the newer client takes half a second to load. */
public final class Api {
    static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
    private static final Duration BLOCKING_WAIT = Duration.ofSeconds(30);

    /** Longer than a blocking query's wait, and than the gap between a stream's heartbeats. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(90);

    static final int LONGEST_ERROR = 64 * 1024;
    private static final String EVENT_STREAM = "text/event-stream";

    private final String base;
    private final String namespace;
    private final String region;
    private final String token;

    private final @Nullable Https https;

    public Api(String base, String namespace, String region, String token) {
        this(base, namespace, region, token, null);
    }

    public Api(String base, String namespace, String region, String token, @Nullable Https https) {
        this.https = https;
        this.base = base;
        this.namespace = namespace;
        this.region = region;
        this.token = token;
    }

    /** The same agent, in an object's own namespace. An empty name changes nothing. */
    public Api in(String otherNamespace) {
        return otherNamespace.isEmpty() ? this : new Api(base, otherNamespace, region, token, https);
    }

    public Reply get(Route route) {
        return exchange("GET", route, null);
    }

    /** Empty if the agent has no such object. */
    public Optional<Reply> find(Route route) {
        try {
            return Optional.of(get(route));
        } catch (ApiFailure e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Blocks until the result is newer than {@code index}, or for a while; rides out a failover. */
    public Reply getAfter(Route route, long index) {
        return Patience.retrying(() -> get(route.with("index", index).with("wait", BLOCKING_WAIT.toSeconds() + "s")));
    }

    public Reply put(Route route, JsonNode body) {
        return exchange("PUT", route, body);
    }

    public Reply delete(Route route) {
        return exchange("DELETE", route, null);
    }

    /** The body of an answer that may stay silent for any time, for the caller to read and close. */
    public InputStream stream(Route route) {
        return stream(route, Duration.ZERO);
    }

    /** The same, which fails after so long a silence. */
    public InputStream stream(Route route, Duration silence) {
        try {
            HttpURLConnection connection = open("GET", route);
            connection.setReadTimeout((int) silence.toMillis());
            return successfulBody(connection);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** For what is not JSON, or may take any time. */
    public RawReply raw(String method, Route route, byte @Nullable [] body) throws IOException {
        HttpURLConnection connection = open(method, route);
        connection.setReadTimeout(0);
        if (body != null) {
            send(connection, body);
        }
        int status = connection.getResponseCode();
        return new RawReply(
                status,
                name -> requireNonNullElse(connection.getHeaderField(name), ""),
                status < 400
                        ? connection.getInputStream()
                        : requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream()));
    }

    /** A read as server-sent events, from its current result or the first one newer than {@code after}. */
    public InputStream events(Route route, @Nullable Long after) {
        try {
            HttpURLConnection connection = open("GET", route);
            connection.setRequestProperty("Accept", EVENT_STREAM);
            if (after != null) {
                connection.setRequestProperty("Last-Event-ID", after.toString());
            }
            InputStream body = successfulBody(connection);
            if (!String.valueOf(connection.getContentType()).startsWith(EVENT_STREAM)) {
                body.close();
                throw new CommandFailure(route.path() + " is not a read that can be watched");
            }
            return body;
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** For the caller to close. */
    public WebSocket webSocket(Route route) throws IOException {
        return new WebSocketDialler(address(route), token, https).dial();
    }

    public ApiFailure unreachable(IOException cause) {
        if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
            String why = cause instanceof ConnectException ? Preflight.reason(cause) : "unknown host";
            return new ApiFailure(
                    "no agent answers at %s (%s). Start one with 'muster agent -dev', or set -address or NOMAD_ADDR."
                            .formatted(base, why),
                    cause);
        }
        if (cause instanceof SSLException) {
            return new ApiFailure(
                    "TLS with the agent at %s failed: %s. Check NOMAD_CACERT, NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY."
                            .formatted(base, Preflight.reason(cause)),
                    cause);
        }
        return new ApiFailure("lost the agent at %s: %s".formatted(base, Preflight.reason(cause)), cause);
    }

    private Reply exchange(String method, Route route, @Nullable JsonNode body) {
        try {
            HttpURLConnection connection = open(method, route);
            if (body != null) {
                send(connection, body.toString().getBytes(StandardCharsets.UTF_8));
            }
            try (InputStream in = successfulBody(connection)) {
                return new Reply(
                        Json.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8), "the answer from " + base),
                        connection.getHeaderFieldLong("X-Nomad-Index", 0),
                        requireNonNullElse(connection.getHeaderField("X-Nomad-NextToken"), ""));
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private static void send(HttpURLConnection connection, byte[] body) throws IOException {
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/json");
        // Also stops the JDK from silently sending a write twice when the first answer is lost.
        connection.setFixedLengthStreamingMode(body.length);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(body);
        }
    }

    private URI address(Route route) {
        return URI.create(base
                + route.withDefault("namespace", namespace)
                        .withDefault("region", region)
                        .target());
    }

    private HttpURLConnection open(String method, Route route) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) address(route).toURL().openConnection();
        if (https != null && connection instanceof HttpsURLConnection secured) {
            https.secure(secured);
        }
        connection.setRequestMethod(method);
        // A redirect would carry the token to wherever it points.
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) CONNECT_LIMIT.toMillis());
        connection.setReadTimeout((int) SILENCE_LIMIT.toMillis());
        connection.setRequestProperty("Accept", "application/json");
        if (!token.isEmpty()) {
            connection.setRequestProperty("X-Nomad-Token", token);
        }
        return connection;
    }

    private static InputStream successfulBody(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (status / 100 == 2) {
            return connection.getInputStream();
        }
        try (InputStream error = requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream())) {
            throw new ApiFailure(status, new String(error.readNBytes(LONGEST_ERROR), StandardCharsets.UTF_8));
        }
    }
}
