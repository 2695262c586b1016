package muster.http.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A JSON object in a request. As in Go, names match whatever their case, and null is the same as absent. */
public final class Fields {
    private final JsonNode object;
    private final String path;

    private Fields(JsonNode object, String path) {
        this.object = object;
        this.path = path;
    }

    public static Fields of(JsonNode body) {
        if (!body.isObject() && !body.isNull()) {
            throw ApiException.badRequest("the body must be a JSON object");
        }
        return new Fields(body, "");
    }

    /** The objects of a body that is a list of them. */
    public static List<Fields> listOf(JsonNode body) {
        if (!isListOfObjects(body)) {
            throw ApiException.badRequest("the body must be a JSON list of objects");
        }
        return elements(body, "");
    }

    public List<Fields> objects(String name) {
        JsonNode value = typed(name, Fields::isListOfObjects, "a list of objects");
        return value == null ? List.of() : elements(value, path + name);
    }

    private static boolean isListOfObjects(JsonNode value) {
        return value.isArray() && value.valueStream().allMatch(JsonNode::isObject);
    }

    private static List<Fields> elements(JsonNode list, String path) {
        return IntStream.range(0, list.size())
                .mapToObj(at -> new Fields(list.get(at), "%s[%d].".formatted(path, at)))
                .toList();
    }

    public List<String> names() {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** The field's name from the top of the body. */
    public String nameOf(String name) {
        return path + name;
    }

    public ApiException invalid(String name, String expected) {
        return ApiException.badRequest("%s must be %s".formatted(nameOf(name), expected));
    }

    public @Nullable JsonNode get(String name) {
        JsonNode value = object.get(name);
        if (value == null) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                if (field.getKey().equalsIgnoreCase(name)) {
                    value = field.getValue();
                }
            }
        }
        return value == null || value.isNull() ? null : value;
    }

    public @Nullable Fields object(String name) {
        JsonNode value = typed(name, JsonNode::isObject, "an object");
        return value == null ? null : new Fields(value, path + name + ".");
    }

    public Fields objectOrEmpty(String name) {
        return requireNonNullElse(object(name), new Fields(Json.object(), path + name + "."));
    }

    /** The empty string if it is absent. */
    public String text(String name) {
        JsonNode value = typed(name, JsonNode::isTextual, "a string");
        return value == null ? "" : value.textValue();
    }

    public String text(String name, int longest) {
        String text = text(name);
        if (text.length() > longest) {
            throw invalid(name, "at most %d characters long".formatted(longest));
        }
        return text;
    }

    /** Refuses a field that contradicts the request's path. */
    public void requireSame(String name, String inPath) {
        if (!text(name).isEmpty() && !text(name).equals(inPath)) {
            throw ApiException.badRequest(
                    "%s is \"%s\", but the path names \"%s\"".formatted(nameOf(name), text(name), inPath));
        }
    }

    public String requiredText(String name) {
        String text = text(name);
        if (text.isEmpty()) {
            throw ApiException.badRequest(path + name + " is required");
        }
        return text;
    }

    public boolean flag(String name) {
        JsonNode value = typed(name, JsonNode::isBoolean, "true or false");
        return value != null && value.booleanValue();
    }

    public @Nullable Long number(String name) {
        JsonNode value = typed(name, node -> node.isIntegralNumber() && node.canConvertToLong(), "a whole number");
        return value == null ? null : value.longValue();
    }

    public long number(String name, long otherwise) {
        return requireNonNullElse(number(name), otherwise);
    }

    /** A small number that is not negative. */
    public @Nullable Integer count(String name) {
        JsonNode value = typed(name, node -> node.isInt() && node.intValue() >= 0, "a whole number, 0 or more");
        return value == null ? null : value.intValue();
    }

    public List<String> texts(String name) {
        JsonNode value = typed(name, node -> node.isArray() && allText(node), "a list of strings");
        return value == null
                ? List.of()
                : value.valueStream().map(JsonNode::textValue).toList();
    }

    public PSortedMap<String, String> textMap(String name) {
        JsonNode value = typed(name, node -> node.isObject() && allText(node), "an object whose values are strings");
        PSortedMap<String, String> entries = TreePMap.empty();
        if (value != null) {
            for (Map.Entry<String, JsonNode> entry : value.properties()) {
                entries = entries.plus(entry.getKey(), entry.getValue().textValue());
            }
        }
        return entries;
    }

    /** Refuses a field that asks for something Muster does not do. Its zero value asks for nothing. */
    public void refuse(String name, String reason) {
        if (asksFor(name)) {
            throw ApiException.badRequest("%s%s is not supported: %s".formatted(path, name, reason));
        }
    }

    /** Whether the field is there with anything but its zero value. */
    public boolean asksFor(String name) {
        JsonNode value = get(name);
        boolean zero = value == null
                || (value.isContainerNode()
                        ? value.isEmpty()
                        : Set.of("", "0", "false").contains(value.asText()));
        return !zero;
    }

    /** Refuses any field but the given ones. */
    public void allowOnly(String... names) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (Stream.of(names).noneMatch(field.getKey()::equalsIgnoreCase)) {
                throw ApiException.badRequest("unknown field \"%s%s\": expected one of %s"
                        .formatted(path, field.getKey(), String.join(", ", names)));
            }
        }
    }

    private static boolean allText(JsonNode container) {
        return container.valueStream().allMatch(JsonNode::isTextual);
    }

    private @Nullable JsonNode typed(String name, Predicate<JsonNode> fits, String expected) {
        JsonNode value = get(name);
        if (value != null && !fits.test(value)) {
            throw invalid(name, expected);
        }
        return value;
    }
}
