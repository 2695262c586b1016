package muster.http.filter;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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

    Predicate<JsonNode> where(Predicate<JsonNode> test, boolean negated) {
        return subject -> test.test(in(subject)) != negated;
    }

    JsonNode in(JsonNode subject) {
        String field = steps.get(0);
        if (!subject.has(field)) {
            List<String> known = subject.propertyStream().map(Map.Entry::getKey).toList();
            String cure = Spelling.nearest(field, known)
                    .map(": did you mean \"%s\"?"::formatted)
                    .orElse("");
            throw Filter.invalid("there is no field \"%s\"%s".formatted(field, cure));
        }
        JsonNode value = subject;
        for (String step : steps) {
            value = follow(value, step);
        }
        return value;
    }

    /** A name applied to a list selects that field of every element. */
    private static JsonNode follow(JsonNode from, String step) {
        if (!from.isArray()) {
            return requireNonNullElse(from.get(step), NullNode.instance);
        }
        if (step.matches("\\d{1,9}")) {
            return requireNonNullElse(from.get(Integer.parseInt(step)), NullNode.instance);
        }
        ArrayNode each = Json.array();
        from.forEach(element -> each.add(follow(element, step)));
        return each;
    }
}
