package muster.cli.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * A successful answer.
 *
 * @param nextToken where the next page starts, or empty after the last
 */
public record Reply(JsonNode json, long index, String nextToken) {
    public <T> T as(Class<T> type) {
        return Json.read(json, type);
    }

    /** For routes that answer {@code null} when there is nothing. */
    public <T> Optional<T> asOptional(Class<T> type) {
        return json.isObject() ? Optional.of(as(type)) : Optional.empty();
    }

    public <T> List<T> asList(Class<T> type) {
        return Json.readList(json, type);
    }
}
