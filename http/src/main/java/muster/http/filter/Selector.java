package muster.http.filter;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.http.json.Json;
import muster.protocol.text.Spelling;

/** The way from a filter's subject to one value in it. Its first step must exist; what is missing further on is null. */
record Selector(List<String> steps) {
    static Selector ofPointer(String pointer) {
        return new Selector(Stream.of(pointer.substring(1).split("/", -1))
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList());
    }

    JsonNode in(JsonNode subject) {
        requireField(subject, 0);
        JsonNode value = subject;
        for (String step : steps) {
            value = follow(value, step);
        }
        return value;
    }

    /**
     * The value in a specimen, in which every step must exist. There a list has at most one element, and null or an
     * empty object stands for a map, whose keys may be anything.
     */
    JsonNode inSpecimen(JsonNode specimen) {
        JsonNode value = specimen;
        for (int at = 0; at < steps.size(); at++) {
            if (value.isArray()) {
                value = value.has(0) ? value.get(0) : NullNode.instance;
                if (isPosition(steps.get(at))) {
                    continue;
                }
            }
            if (value.isNull() || (value.isObject() && value.isEmpty())) {
                return NullNode.instance;
            }
            requireField(value, at);
            value = value.get(steps.get(at));
        }
        return value;
    }

    private void requireField(JsonNode owner, int at) {
        if (!owner.has(steps.get(at))) {
            List<String> known = owner.propertyStream().map(Map.Entry::getKey).toList();
            String cure = Spelling.nearest(steps.get(at), known)
                    .map(": did you mean \"%s\"?"::formatted)
                    .orElse("");
            throw Filter.invalid("there is no field \"%s\"%s"
                    .formatted(String.join(".", steps.subList(0, at + 1)), cure));
        }
    }

    private static boolean isPosition(String step) {
        return step.matches("\\d{1,9}");
    }

    /** A name applied to a list selects that field of every element. */
    private static JsonNode follow(JsonNode from, String step) {
        if (!from.isArray()) {
            return requireNonNullElse(from.get(step), NullNode.instance);
        }
        if (isPosition(step)) {
            return requireNonNullElse(from.get(Integer.parseInt(step)), NullNode.instance);
        }
        ArrayNode each = Json.array();
        from.forEach(element -> each.add(follow(element, step)));
        return each;
    }
}
