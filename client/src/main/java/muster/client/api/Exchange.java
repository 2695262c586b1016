package muster.client.api;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import muster.client.api.port.WebSocket;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.WebSocketHandshake;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Shape;
import muster.protocol.spec.field.Field;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its answer. */
final class Exchange {
    static final String JSON = "application/json";
    static final String TEXT = "text/plain; charset=utf-8";

    /** Nomad's field names: capitalized, unless {@link Field#json} says otherwise. */
    static final WireJson NOMAD_JSON = new WireJson(component -> {
        Field field = component.annotation(Field.class);
        String name = component.name();
        return field != null && !field.json().isEmpty()
                ? field.json()
                : Character.toUpperCase(name.charAt(0)) + name.substring(1);
    });

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

    interface Handler {
        void handle(Exchange exchange) throws IOException;
    }

    private final ClientApi.Call call;
    private final ClientApi.Reply reply;
    private boolean begun;

    private Exchange(ClientApi.Call call, ClientApi.Reply reply) {
        this.call = call;
        this.reply = reply;
    }

    /** The one place where a failure becomes a status. Once an answer has begun, it can only be cut short. */
    static void serve(ClientApi.Call call, ClientApi.Reply reply, Handler handler) throws IOException {
        Exchange exchange = new Exchange(call, reply);
        try {
            handler.handle(exchange);
        } catch (IOException | RuntimeException e) {
            if (exchange.begun) {
                throw new IOException(e);
            }
            if (!(e instanceof Refusal)) {
                LOG.warn("{} {} failed", call.method(), call.path(), e);
            }
            exchange.text(e instanceof Refusal refusal ? refusal.status() : 500, String.valueOf(e.getMessage()));
        }
    }

    ClientApi.Call call() {
        return call;
    }

    String path() {
        return call.path();
    }

    void allow(String... methods) {
        if (!List.of(methods).contains(call.method())) {
            throw new Refusal(405, "Invalid method: use " + String.join(" or ", methods));
        }
    }

    Optional<String> parameter(String name) {
        return parameters(name).stream().findFirst();
    }

    List<String> parameters(String name) {
        return Arrays.stream(call.query().split("&", -1))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair[0].equals(name))
                .map(pair -> pair.length < 2 ? "" : decoded(pair[1], "parameter " + name))
                .toList();
    }

    static String decoded(String text, String what) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(what + " is not properly percent-encoded");
        }
    }

    String required(String name) {
        return parameter(name)
                .filter(value -> !value.isEmpty())
                .orElseThrow(() -> Refusal.badRequest("parameter " + name + " is required"));
    }

    /** The first choice is the default. */
    String choice(String name, String... choices) {
        String value = parameter(name).filter(text -> !text.isEmpty()).orElse(choices[0]);
        if (!List.of(choices).contains(value)) {
            throw Refusal.badRequest("parameter " + name + " must be " + String.join(" or ", choices));
        }
        return value;
    }

    boolean flag(String name, boolean otherwise) {
        return switch (parameter(name).orElse(String.valueOf(otherwise)).toLowerCase(Locale.ROOT)) {
            case "", "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw Refusal.badRequest("parameter " + name + " must be true or false");
        };
    }

    /** Zero if absent. */
    long count(String name) {
        String value = parameter(name).filter(text -> !text.isEmpty()).orElse("0");
        if (!value.matches("[0-9]{1,18}")) {
            throw Refusal.badRequest("parameter " + name + " must be a whole number, zero or more");
        }
        return Long.parseLong(value);
    }

    <T extends Record> T body(Class<T> type) {
        String text = new String(call.body().toArray(), StandardCharsets.UTF_8).strip();
        try {
            return NOMAD_JSON.read(
                    (text.isEmpty() || text.equals("null") ? "{}" : text).getBytes(StandardCharsets.UTF_8), type);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }

    /** For an answer that is written around this class. */
    void takeOver() {
        begun = true;
    }

    OutputStream begin(int status, String contentType) throws IOException {
        begun = true;
        return reply.begin(status, contentType);
    }

    void requireWebSocket() {
        WebSocketHandshake.Objection objection = reply.objectionToWebSocket();
        if (objection != null) {
            throw new Refusal(objection.status(), objection.message());
        }
    }

    WebSocket openWebSocket() throws IOException {
        requireWebSocket();
        begun = true;
        return new WebSocket(reply.openWebSocket(), false);
    }

    boolean abandoned() {
        return reply.abandoned();
    }

    void json(Record value) throws IOException {
        begin(200, JSON).write(NOMAD_JSON.write(value));
    }

    <T> void json(Class<T> element, List<T> values) throws IOException {
        begin(200, JSON).write(NOMAD_JSON.write(new Shape.ListOf(Shape.of(element)), values));
    }

    void emptyObject() throws IOException {
        begin(200, JSON).write("{}".getBytes(StandardCharsets.UTF_8));
    }

    void text(int status, String text) throws IOException {
        begin(status, TEXT).write(text.getBytes(StandardCharsets.UTF_8));
    }
}
