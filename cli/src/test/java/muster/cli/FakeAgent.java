package muster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.Screen;
import muster.cli.terminal.Terminal;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An HTTP server with scripted answers, and a way to run {@code muster} against it. JSON may use ' for ". */
public final class FakeAgent implements AfterEachCallback {
    private final HttpServer server;
    private final Map<String, Deque<Function<Request, Answer>>> script = new HashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private String input = "";
    private Screen screen = Screen.PLAIN;

    public record Request(String method, URI target, Map<String, List<String>> headers, String body) {
        public JsonNode json() {
            return Json.parse(body, "the request");
        }

        public String parameter(String name) {
            return Route.parse(target.toString()).query().get(name);
        }
    }

    public record Answer(int status, Map<String, String> headers, String body) {
        public static Answer json(String body) {
            return new Answer(200, Map.of("X-Nomad-Index", "7"), body.replace('\'', '"'));
        }

        public static Answer text(int status, String body) {
            return new Answer(status, Map.of(), body);
        }
    }

    public record Ran(int code, String out, String err) {}

    public FakeAgent() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
        environment.put("NOMAD_ADDR", "http://127.0.0.1:" + server.getAddress().getPort());
        environment.put("CONSUL_HTTP_ADDR", environment.get("NOMAD_ADDR"));
    }

    /** Queues answers to a method and path, such as {@code GET /v1/jobs}. The last one repeats. */
    public FakeAgent on(String route, String... bodies) {
        Stream.of(bodies).forEach(body -> on(route, Answer.json(body)));
        return this;
    }

    public FakeAgent on(String route, Answer answer) {
        return on(route, request -> answer);
    }

    public synchronized FakeAgent on(String route, Function<Request, Answer> answer) {
        script.computeIfAbsent(route, key -> new ArrayDeque<>()).add(answer);
        return this;
    }

    public FakeAgent withVariable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public FakeAgent onATerminal() {
        screen = new Screen(true, true);
        return this;
    }

    public FakeAgent withInput(String text) {
        input = text;
        return this;
    }

    public Ran run(String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                environment,
                false,
                screen);
        int code = Main.run(terminal, List.of(words));
        return new Ran(code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    public List<Request> received(String route) {
        return requests.stream()
                .filter(request -> routeOf(request).equals(route))
                .toList();
    }

    public Request last(String route) {
        return received(route).get(received(route).size() - 1);
    }

    public void stop() {
        server.stop(0);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
    }

    private synchronized void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            Request request = new Request(
                    exchange.getRequestMethod(), exchange.getRequestURI(), exchange.getRequestHeaders(), body);
            requests.add(request);
            Deque<Function<Request, Answer>> queued = script.get(routeOf(request));
            Answer answer = queued == null
                    ? Answer.text(404, "not found: " + routeOf(request))
                    : (queued.size() > 1 ? queued.remove() : queued.element()).apply(request);
            answer.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String routeOf(Request request) {
        return request.method() + " " + request.target().getRawPath();
    }
}
