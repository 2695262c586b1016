package muster.protocol.rpc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import org.jspecify.annotations.Nullable;

/**
 * JSON for any record that has a {@link Shape}. Fields go by name, unknown ones are skipped and absent ones are empty,
 * so the two ends may be of different releases. A case of a sealed type is written {@code [number, {...}]}.
 */
public final class WireJson {
    /** Fields are named as the record's components are. */
    public static final WireJson PLAIN = new WireJson(RecordShape.Component::name);

    /** Allocations' ids are names here, and each new name would copy Jackson's table of all those before it. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final Function<RecordShape.Component, String> naming;

    public WireJson(Function<RecordShape.Component, String> naming) {
        this.naming = naming;
    }

    public byte[] write(Record value) {
        return write(Shape.of(value.getClass()), value);
    }

    public byte[] write(Shape shape, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            write(out, shape, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Throws {@link IllegalArgumentException}, naming the cause, if the bytes are no such record. */
    public <T extends Record> T read(byte[] json, Class<T> type) {
        try (JsonParser in = FACTORY.createParser(json)) {
            in.nextToken();
            Object value = new WireReader(in, naming).read(Shape.of(type));
            if (in.nextToken() != null) {
                throw new IllegalArgumentException("text follows the end");
            }
            return type.cast(value);
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            String cause = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("malformed " + type.getSimpleName() + ": " + cause, e);
        }
    }

    private void write(JsonGenerator out, Shape shape, @Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (shape instanceof RecordShape record) {
            writeRecord(out, record, value);
        } else if (shape instanceof VariantShape variants) {
            out.writeStartArray();
            out.writeNumber(variants.numberOf(value));
            writeRecord(out, RecordShape.of(value.getClass()), value);
            out.writeEndArray();
        } else if (shape instanceof Shape.ListOf list) {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                write(out, list.element(), element);
            }
            out.writeEndArray();
        } else if (shape instanceof Shape.MapOf map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                out.writeFieldName(text(entry.getKey()));
                write(out, map.value(), entry.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number) {
            out.writeNumber(number);
        } else if (value instanceof Number number) {
            out.writeNumber(number.longValue());
        } else {
            out.writeString(text(value));
        }
    }

    private void writeRecord(JsonGenerator out, RecordShape shape, Object record) throws IOException {
        out.writeStartObject();
        for (RecordShape.Component component : shape.components()) {
            Object value = component.of(record);
            if (value != null) {
                out.writeFieldName(naming.apply(component));
                write(out, component.shape(), value);
            }
        }
        out.writeEndObject();
    }

    static String text(Object scalar) {
        if (scalar instanceof Enum<?> constant) {
            return constant.name();
        }
        return scalar instanceof Bytes bytes ? bytes.toBase64() : scalar.toString();
    }
}
