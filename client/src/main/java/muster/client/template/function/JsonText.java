package muster.client.template.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import muster.client.template.value.Dict;
import muster.client.template.value.Floats;
import muster.client.template.value.Nil;
import muster.client.template.value.Struct;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import org.jspecify.annotations.Nullable;

/** JSON, read into a template's values and written byte for byte as Go writes it. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Values.MOST_DEPTH)
                    .maxTokenCount(4L * Values.MOST_ELEMENTS)
                    .build())
            .build();

    private final StringBuilder out = new StringBuilder();
    private final boolean pretty;
    private final boolean htmlSafe;

    private JsonText(boolean pretty, boolean htmlSafe) {
        this.pretty = pretty;
        this.htmlSafe = htmlSafe;
    }

    /** Without {@code integers}, every number is read as a fraction, as Go does. */
    public static Object read(byte[] json, boolean integers) {
        try (JsonParser in = FACTORY.createParser(json)) {
            if (in.nextToken() == null) {
                throw new ValueException("the text holds no JSON");
            }
            Object value = read(in, integers);
            if (in.nextToken() != null) {
                throw new ValueException("the text holds more than one JSON value");
            }
            return value;
        } catch (IOException e) {
            throw new ValueException(
                    e instanceof JsonProcessingException syntax && syntax.getLocation() != null
                            ? "the text is not JSON, at its line %d, column %d"
                                    .formatted(
                                            syntax.getLocation().getLineNr(),
                                            syntax.getLocation().getColumnNr())
                            : "the text is not JSON, or is nested too deeply");
        }
    }

    private static Object read(JsonParser in, boolean integers) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Dict map = new Dict();
            while (in.nextToken() != JsonToken.END_OBJECT) {
                String key = in.currentName();
                in.nextToken();
                map.put(key, read(in, integers));
            }
            return map;
        }
        if (token == JsonToken.START_ARRAY) {
            List<Object> list = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                list.add(read(in, integers));
            }
            return list;
        }
        if (integers && token == JsonToken.VALUE_NUMBER_INT) {
            return in.getNumberValue().longValue();
        }
        if (token.isNumeric()) {
            return in.getDoubleValue();
        }
        return token.isBoolean() ? in.getBooleanValue() : token == JsonToken.VALUE_NULL ? Nil.NIL : in.getText();
    }

    static String write(Object value, boolean pretty, boolean htmlSafe) {
        JsonText writer = new JsonText(pretty, htmlSafe);
        writer.append(Values.walkable(value), 0);
        return writer.out.toString();
    }

    private void append(Object value, int depth) {
        if (value instanceof Struct struct && struct.encoded() != null) {
            append(struct.encoded(), depth);
        } else if (value instanceof Struct struct) {
            appendAll("{}", struct.fields().values(), struct.fields().keySet().iterator(), depth);
        } else if (value instanceof Dict dict) {
            appendAll("{}", dict.entries().values(), dict.entries().keySet().iterator(), depth);
        } else if (value instanceof List<?> list) {
            appendAll("[]", list, null, depth);
        } else if (value instanceof String text) {
            appendText(text);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.append(Floats.json(number));
        } else if (value instanceof Long || value instanceof Boolean || value == Nil.NIL) {
            out.append(value == Nil.NIL ? "null" : value);
        } else {
            throw new ValueException("JSON cannot hold this " + Values.typeName(value));
        }
        Values.checkLength(out.length());
    }

    private void appendAll(String brackets, Collection<?> values, @Nullable Iterator<String> names, int depth) {
        out.append(brackets.charAt(0));
        String separator = "";
        for (Object value : values) {
            out.append(separator).append(newLine(depth + 1));
            separator = ",";
            if (names != null) {
                appendText(names.next());
                out.append(pretty ? ": " : ":");
            }
            append(value, depth + 1);
        }
        out.append(values.isEmpty() ? "" : newLine(depth)).append(brackets.charAt(1));
    }

    private String newLine(int depth) {
        return pretty ? "\n" + "  ".repeat(depth) : "";
    }

    private void appendText(String text) {
        out.append('"');
        text.codePoints().forEach(character -> {
            int simple = "\"\\\b\f\n\r\t".indexOf(character);
            if (simple >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(simple));
            } else if (Utf8.isStrayByte(character)) {
                out.append("\\ufffd");
            } else if (character < ' '
                    || character == 0x2028
                    || character == 0x2029
                    || (htmlSafe && "<>&".indexOf(character) >= 0)) {
                out.append("\\u").append(HexFormat.of().toHexDigits((char) character));
            } else {
                out.appendCodePoint(character);
            }
            Values.checkLength(out.length());
        });
        out.append('"');
    }
}
