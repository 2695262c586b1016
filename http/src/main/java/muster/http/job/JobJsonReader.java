package muster.http.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import muster.hcl.source.Diagnostic;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.InvalidJobException;
import muster.protocol.spec.check.JobSize;
import muster.protocol.spec.check.Problem;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;
import org.pcollections.TreePMap;

/** Reads JSON into a draft, gathering every value of the wrong type. */
final class JobJsonReader {
    private static final int DEEPEST_CONFIG = 128;
    private static final int MOST_PROBLEMS = 100;

    private final List<Problem> problems = new ArrayList<>();

    private JobJsonReader() {}

    static Draft<JobSpec> read(JsonNode json) {
        JobJsonReader reader = new JobJsonReader();
        Draft<JobSpec> job =
                reader.block(BlockType.of(JobSpec.class), json, FieldPath.JOB).as(JobSpec.class);
        JobSize.excess(job).ifPresent(reader.problems::add);
        if (!reader.problems.isEmpty()) {
            throw new InvalidJobException(reader.problems);
        }
        return job;
    }

    private Draft<?> block(BlockType type, JsonNode json, FieldPath path) {
        Draft<?> draft = Draft.empty(type);
        if (expect(json.isObject(), "an object", json, path)) {
            for (Map.Entry<String, JsonNode> entry : json.properties()) {
                FieldType field = type.json(entry.getKey());
                if (field != null && !entry.getValue().isNull()) {
                    draft.put(field, value(field.shape(), entry.getValue(), path.field(field.json())));
                }
            }
        }
        return draft;
    }

    private Object value(Shape shape, JsonNode json, FieldPath path) {
        if (shape instanceof RecordShape record) {
            return block(BlockType.of(record.type()), json, path);
        }
        if (shape instanceof Shape.ListOf list) {
            return expect(json.isArray(), "a list", json, path)
                    ? items(json, path, (item, at) -> value(list.element(), item, at))
                    : List.of();
        }
        if (shape instanceof Shape.MapOf map) {
            return expect(json.isObject(), "an object", json, path)
                    ? entries(json, path, (item, at) -> value(map.value(), item, at))
                    : TreePMap.<String, Object>empty();
        }
        if (shape instanceof VariantShape) {
            return config(json, path, 0);
        }
        return scalar(shape instanceof Shape.Scalar scalar ? scalar : Shape.Scalar.STRING, json, path);
    }

    private Object scalar(Shape.Scalar kind, JsonNode json, FieldPath path) {
        boolean whole = json.isNumber() && json.canConvertToExactIntegral();
        switch (kind) {
            case BOOLEAN -> {
                expect(json.isBoolean(), "true or false", json, path);
                return json.booleanValue();
            }
            case INT -> {
                expect(whole && json.canConvertToInt(), "a whole number that fits in 32 bits", json, path);
                return json.intValue();
            }
            case LONG -> {
                expect(whole && json.canConvertToLong(), "a whole number", json, path);
                return json.longValue();
            }
            case DURATION -> {
                expect(whole && json.canConvertToLong(), "a whole number of nanoseconds", json, path);
                return Duration.ofNanos(json.longValue());
            }
            default -> {
                // Go reads a null among strings as an empty string.
                expect(json.isTextual() || json.isNull(), "a string", json, path);
                return json.isTextual() ? json.textValue() : "";
            }
        }
    }

    private ConfigValue config(JsonNode json, FieldPath path, int depth) {
        if (depth > DEEPEST_CONFIG) {
            problems.add(new Problem(path, "is nested more than " + DEEPEST_CONFIG + " levels deep"));
            return new ConfigValue.Null();
        }
        if (json.isArray()) {
            return new ConfigValue.Items(items(json, path, (item, at) -> config(item, at, depth + 1)));
        }
        if (json.isObject()) {
            return new ConfigValue.Entries(entries(json, path, (item, at) -> config(item, at, depth + 1)));
        }
        if (json.isNumber()) {
            boolean finite = expect(Double.isFinite(json.doubleValue()), "a number that fits in 64 bits", json, path);
            return finite ? ConfigValue.of(json.decimalValue()) : new ConfigValue.Null();
        }
        if (json.isBoolean()) {
            return new ConfigValue.Bool(json.booleanValue());
        }
        return json.isTextual() ? ConfigValue.of(json.textValue()) : new ConfigValue.Null();
    }

    private static <T> List<T> items(JsonNode array, FieldPath path, BiFunction<JsonNode, FieldPath, T> read) {
        return IntStream.range(0, array.size())
                .mapToObj(i -> read.apply(array.get(i), path.item(i)))
                .toList();
    }

    private static <T> SortedMap<String, T> entries(
            JsonNode object, FieldPath path, BiFunction<JsonNode, FieldPath, T> read) {
        Map<String, T> entries = new HashMap<>();
        object.properties()
                .forEach(
                        entry -> entries.put(entry.getKey(), read.apply(entry.getValue(), path.field(entry.getKey()))));
        return TreePMap.from(entries);
    }

    private boolean expect(boolean holds, String wanted, JsonNode found, FieldPath path) {
        if (!holds) {
            problems.add(new Problem(path, "expected " + wanted + ", but found " + describe(found)));
            if (problems.size() >= MOST_PROBLEMS) {
                throw new InvalidJobException(problems);
            }
        }
        return holds;
    }

    private static String describe(JsonNode json) {
        return switch (json.getNodeType()) {
            case ARRAY -> "a list";
            case OBJECT -> "an object";
            case STRING -> "the string " + Diagnostic.quote(json.textValue());
            case MISSING -> "nothing";
            default -> json.asText();
        };
    }
}
