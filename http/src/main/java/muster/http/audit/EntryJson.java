package muster.http.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import muster.http.job.JobJson;
import muster.http.json.Json;
import muster.protocol.journal.Entry;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import muster.protocol.spec.JobSpec;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** A journal entry as the audit log shows it. Its event is written field by field, with what is sensitive redacted. */
public final class EntryJson {
    private static final TextNode REDACTED = TextNode.valueOf("[redacted]");

    private EntryJson() {}

    public static ObjectNode write(Entry entry) {
        return Json.object()
                .put("Index", entry.index())
                .put("Time", Json.time(entry.time()))
                .put("Entity", entry.entity().toString())
                .put("Type", entry.event().type())
                .put("Actor", entry.actor())
                .put("Cause", entry.cause())
                .put("Summary", entry.event().summary())
                .set("Event", fields(entry.event()));
    }

    private static JsonNode value(Shape shape, Object value) {
        if (value instanceof JobSpec job) {
            return JobJson.write(job);
        }
        if (shape instanceof RecordShape) {
            return fields(value);
        }
        if (shape instanceof VariantShape) {
            return Json.object().put("Type", value.getClass().getSimpleName()).setAll(fields(value));
        }
        if (shape instanceof Shape.ListOf list) {
            return Json.array((List<?>) value, element -> value(list.element(), element));
        }
        if (shape instanceof Shape.MapOf map) {
            ObjectNode json = Json.object();
            ((Map<?, ?>) value).forEach((key, element) -> json.set(key.toString(), value(map.value(), element)));
            return json;
        }
        return scalar(value);
    }

    private static ObjectNode fields(Object record) {
        ObjectNode json = Json.object();
        for (RecordShape.Component component : RecordShape.of(record.getClass()).components()) {
            json.set(nameOf(component), valueOf(component, component.of(record)));
        }
        return json;
    }

    static String nameOf(RecordShape.Component component) {
        return Character.toUpperCase(component.name().charAt(0))
                + component.name().substring(1);
    }

    static JsonNode valueOf(RecordShape.Component component, @Nullable Object held) {
        boolean sensitive = component.annotation(Sensitive.class) != null;
        return Json.orNull(held, value -> sensitive ? REDACTED : value(component.shape(), value));
    }

    private static JsonNode scalar(Object value) {
        if (value instanceof Boolean flag) {
            return BooleanNode.valueOf(flag);
        }
        if (value instanceof Double number) {
            return DoubleNode.valueOf(number);
        }
        if (value instanceof Number number) {
            return LongNode.valueOf(number.longValue());
        }
        if (value instanceof Duration duration) {
            return TextNode.valueOf(Durations.format(duration));
        }
        if (value instanceof Enum<?> constant) {
            return TextNode.valueOf(constant.name().toLowerCase(Locale.ROOT));
        }
        return TextNode.valueOf(value instanceof Bytes bytes ? bytes.toBase64() : value.toString());
    }
}
