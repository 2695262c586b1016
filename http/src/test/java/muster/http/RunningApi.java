package muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import muster.http.edge.Limits;
import muster.http.job.JobJson;
import muster.protocol.job.JobId;
import muster.protocol.spec.JobSpec;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a server on loopback, over a cluster in memory. */
public final class RunningApi implements BeforeEachCallback, AfterEachCallback {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public final TroubledCluster cluster = new TroubledCluster();
    private final List<Wire> wires = new ArrayList<>();
    private final HttpSettings settings;
    private HttpServer server;

    public RunningApi() {
        this(HttpSettings.at(ANY_PORT, ANY_PORT));
    }

    public RunningApi(HttpSettings settings) {
        this.settings = settings;
    }

    /** A whole answer. */
    public record Response(HttpResponse<String> raw) {
        public int status() {
            return raw.statusCode();
        }

        public String text() {
            return raw.body();
        }

        public String header(String name) {
            return raw.headers().firstValue(name).orElse("");
        }

        public long index() {
            return Long.parseLong(header("X-Nomad-Index"));
        }

        /** The body of a 200. */
        public JsonNode json() {
            assertThat(status()).as(text()).isEqualTo(200);
            return parse(text());
        }

        /** That field of each element of a list. */
        public List<String> each(String field) {
            return json().valueStream()
                    .map(element -> element.path(field).asText())
                    .toList();
        }

        public void isRefused(int status, String... words) {
            assertThat(status()).as(text()).isEqualTo(status);
            assertThat(header("Content-Type")).startsWith("text/plain");
            assertThat(text()).contains(words);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        server = HttpServer.start(settings, cluster);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        wires.forEach(Wire::close);
        server.close();
    }

    public HttpServer server() {
        return server;
    }

    public void limit(Limits limits) {
        server.reload(new HttpSettings(ANY_PORT, ANY_PORT, limits, JobSettings.DEFAULT));
    }

    public Response get(String path) {
        return send("GET", path, "");
    }

    /** Single quotes in a text body stand for double ones. */
    public Response put(String path, Object body) {
        return send("PUT", path, body instanceof String text ? text.replace('\'', '"') : body.toString());
    }

    public Response delete(String path) {
        return send("DELETE", path, "");
    }

    public Response send(String method, String path, String body) {
        return begin(server.httpAddress(), method, path, body).join();
    }

    public CompletableFuture<Response> getLater(String path) {
        return begin(server.httpAddress(), "GET", path, "");
    }

    public static CompletableFuture<Response> begin(
            InetSocketAddress port, String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port.getPort() + path))
                .timeout(PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(Response::new);
    }

    /** A connection of its own, which the test's end closes. */
    public Wire connect(InetSocketAddress port) {
        wires.add(new Wire(port));
        return wires.get(wires.size() - 1);
    }

    /** Sends a GET on a connection of its own, and reads nothing yet. */
    public Wire open(String path, String... headers) {
        return connect(server.httpAddress()).ask("GET " + path, headers);
    }

    /** A stream of server-sent events that has begun. */
    public Wire stream(String path, String... headers) {
        Wire wire = open(
                path,
                Stream.concat(Stream.of("Accept: text/event-stream"), Stream.of(headers))
                        .toArray(String[]::new));
        assertThat(wire.head()).contains(" 200 ", "text/event-stream");
        return wire;
    }

    public Response register(JobSpec job) {
        return put("/v1/jobs", bodyOf(job));
    }

    public static ObjectNode bodyOf(JobSpec job) {
        return JSON.createObjectNode().set("Job", JobJson.write(job));
    }

    public static JobId job(String id) {
        return new JobId("default", id);
    }

    /** The sum of the series of that name. */
    public long metric(String name) {
        JsonNode all = get("/v1/metrics").json();
        return Stream.concat(
                        all.get("Gauges").valueStream(), all.get("Counters").valueStream())
                .filter(series -> series.get("Name").asText().equals(name))
                .mapToLong(series ->
                        series.path(series.has("Value") ? "Value" : "Count").asLong())
                .sum();
    }

    public void awaitParked(long count) {
        eventually(() -> metric("nomad.http.parked") == count);
    }

    public static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for what another thread is about to do. */
    public static void eventually(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime()).as("the condition never held").isLessThan(deadline);
            java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
        }
    }
}
