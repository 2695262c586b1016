package muster.http.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.http.edge.Body;
import muster.http.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a query finds.
 *
 * @param body JSON, or if nothing is found, a line of text that says what is missing
 * @param nextToken where the next page begins, or empty on the last
 */
public record Answer(boolean found, Body body, String nextToken) {
    private static final Body NULL = Body.utf8("null");

    public static Answer of(JsonNode value) {
        return new Answer(true, Json.encode(value), "");
    }

    public static Answer list(Stream<? extends JsonNode> elements) {
        return new Answer(true, Json.encode(elements), "");
    }

    public static Answer absent(String what) {
        return new Answer(false, Body.utf8(what + " not found"), "");
    }

    public static <T> Answer of(@Nullable T value, String what, Function<T, ? extends JsonNode> render) {
        return value == null ? absent(what) : of(render.apply(value));
    }

    /** The body, with {@code null} for what is absent. */
    public Body json() {
        return found ? body : NULL;
    }
}
