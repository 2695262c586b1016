package muster.protocol.rpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;

/** The reading half of {@link WireJson}. Each method starts on a value's first token and ends on its last. */
final class WireReader {
    private final JsonParser in;
    private final Function<RecordShape.Component, String> naming;

    WireReader(JsonParser in, Function<RecordShape.Component, String> naming) {
        this.in = in;
        this.naming = naming;
    }

    Object read(Shape shape) throws IOException {
        if (shape instanceof RecordShape record) {
            return readRecord(record);
        }
        if (shape instanceof VariantShape variants) {
            return readVariant(variants);
        }
        if (shape instanceof Shape.ListOf list) {
            expect(JsonToken.START_ARRAY, "a list");
            List<Object> elements = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(list.element()));
            }
            return List.copyOf(elements);
        }
        if (shape instanceof Shape.MapOf map) {
            return readMap(map);
        }
        if (!in.currentToken().isScalarValue() || in.hasToken(JsonToken.VALUE_NULL)) {
            throw problem("expected a string, number or boolean");
        }
        return scalar(shape, in.getText());
    }

    private Object readRecord(RecordShape shape) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        List<RecordShape.Component> components = shape.components();
        @Nullable Object[] values = new Object[components.size()];
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            int position = positionOf(in.currentName(), components);
            if (in.nextToken() != JsonToken.VALUE_NULL && position >= 0) {
                values[position] = read(components.get(position).shape());
            } else {
                in.skipChildren();
            }
        }
        for (int i = 0; i < values.length; i++) {
            RecordShape.Component component = components.get(i);
            if (values[i] == null && !component.nullable() && (values[i] = component.absent()) == null) {
                throw problem("\"" + naming.apply(component) + "\" is missing");
            }
        }
        return shape.create(values);
    }

    private int positionOf(String name, List<RecordShape.Component> components) {
        for (int i = 0; i < components.size(); i++) {
            if (naming.apply(components.get(i)).equals(name)) {
                return i;
            }
        }
        return -1;
    }

    private Object readVariant(VariantShape variants) throws IOException {
        expect(JsonToken.START_ARRAY, "a numbered case");
        RecordShape shape = variants.numbered(in.nextIntValue(-1));
        if (shape == null) {
            throw problem(variants.type().getSimpleName() + " has no case " + in.getText());
        }
        in.nextToken();
        Object value = readRecord(shape);
        in.nextToken();
        expect(JsonToken.END_ARRAY, "the end of a numbered case");
        return value;
    }

    private Object readMap(Shape.MapOf shape) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        PMap<Object, Object> entries = emptySortedMap(shape);
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            Object key = scalar(shape.key(), in.currentName());
            in.nextToken();
            entries = entries.plus(key, read(shape.value()));
        }
        return entries;
    }

    @SuppressWarnings("unchecked") // An empty map in natural order takes any comparable key.
    private static PMap<Object, Object> emptySortedMap(Shape.MapOf shape) {
        return (PMap<Object, Object>) requireNonNull(shape.empty());
    }

    private Object scalar(Shape shape, String text) {
        if (shape instanceof Shape.EnumOf enumeration) {
            return enumeration.constants().stream()
                    .filter(constant -> WireJson.text(constant).equals(text))
                    .findFirst()
                    .orElseThrow(() -> problem(enumeration.type().getSimpleName() + " has no value " + text));
        }
        return switch ((Shape.Scalar) shape) {
            case STRING -> text;
            case BOOLEAN -> bool(text);
            case INT -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DURATION -> Duration.parse(text);
            case INSTANT -> Instant.parse(text);
            case BYTES -> Bytes.fromBase64(text);
        };
    }

    private boolean bool(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw problem("expected true or false");
        }
        return text.equals("true");
    }

    private void expect(JsonToken token, String what) {
        if (!in.hasToken(token)) {
            throw problem("expected " + what);
        }
    }

    private IllegalArgumentException problem(String message) {
        String place = in.getParsingContext().pathAsPointer().toString();
        return new IllegalArgumentException(place.isEmpty() ? message : message + " at " + place);
    }
}
