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
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import muster.cli.terminal.CommandFailure;
import muster.client.api.port.WebSocket;
import muster.persistence.IoFailures;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** An agent's HTTP API. It uses {@link HttpURLConnection}, as the newer client takes half a second to load. */
public final class Api {
    static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
    private static final Duration BLOCKING_WAIT = Duration.ofSeconds(30);

    /** Longer than a blocking query's wait, and than the gap between a stream's heartbeats. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(90);

    static final int LONGEST_ERROR = 64 * 1024;
    private static final String EVENT_STREAM = "text/event-stream";

    private final String base;
    private final String token;
    private final @Nullable Https https;

    /** How a user names another agent. */
    private final String addressSettings;

    /** Parameters of every request that does not set them itself. */
    private final PSortedMap<String, String> defaults;

    public Api(String base, String token, @Nullable Https https, String addressSettings) {
        this(base, token, https, addressSettings, TreePMap.empty());
    }

    private Api(
            String base,
            String token,
            @Nullable Https https,
            String addressSettings,
            PSortedMap<String, String> defaults) {
        this.base = base;
        this.token = token;
        this.https = https;
        this.addressSettings = addressSettings;
        this.defaults = defaults;
    }

    /** The same agent, with a parameter on every request, or without it if the value is empty. */
    public Api with(String parameter, String value) {
        return new Api(base, token, https, addressSettings, defaults.plus(parameter, value));
    }

    /** The same agent, in an object's own namespace. An empty name changes nothing. */
    public Api in(String namespace) {
        return namespace.isEmpty() ? this : with("namespace", namespace);
    }

    /** The same agent, for an object that names its region, unless the user has chosen one. */
    public Api orInRegion(String region) {
        return defaults.getOrDefault("region", "").isEmpty() ? with("region", region) : this;
    }

    public String base() {
        return base;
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
        return getAfter(route, index, BLOCKING_WAIT);
    }

    public Reply getAfter(Route route, long index, Duration wait) {
        return Patience.retrying(() -> get(route.with("index", index).with("wait", wait.toSeconds() + "s")));
    }

    /** Follows a read for as long as it takes its result to pass the test. */
    public Reply await(Route route, Predicate<Reply> done) {
        Reply reply = getAfter(route, 0);
        while (!done.test(reply)) {
            reply = getAfter(route, Math.max(1, reply.index()));
        }
        return reply;
    }

    public Reply put(Route route, JsonNode body) {
        return put(route, bytes(body));
    }

    public Reply put(Route route, byte[] body) {
        return exchange("PUT", route, body);
    }

    public Reply delete(Route route, JsonNode body) {
        return exchange("DELETE", route, bytes(body));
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

    /** For what is not JSON, or is wanted whatever its status. It fails after so long a silence, unless that is zero. */
    public RawReply raw(String method, Route route, byte @Nullable [] body, Duration silence) throws IOException {
        HttpURLConnection connection = open(method, route);
        connection.setReadTimeout((int) silence.toMillis());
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
            String why = cause instanceof ConnectException ? IoFailures.reason(cause) : "unknown host";
            return new ApiFailure(
                    "no agent answers at %s (%s). Start one with 'muster agent -dev', or set %s."
                            .formatted(base, why, addressSettings),
                    cause);
        }
        if (cause instanceof SSLException) {
            return new ApiFailure(
                    "TLS with the agent at %s failed: %s. Check NOMAD_CACERT, NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY."
                            .formatted(base, IoFailures.reason(cause)),
                    cause);
        }
        return new ApiFailure("lost the agent at %s: %s".formatted(base, IoFailures.reason(cause)), cause);
    }

    private static byte[] bytes(JsonNode json) {
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    private Reply exchange(String method, Route route, byte @Nullable [] body) {
        try {
            HttpURLConnection connection = open(method, route);
            if (body != null) {
                send(connection, body);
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
        Route whole = route;
        for (Map.Entry<String, String> parameter : defaults.entrySet()) {
            whole = whole.withDefault(parameter.getKey(), parameter.getValue());
        }
        return URI.create(base + whole.target());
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
