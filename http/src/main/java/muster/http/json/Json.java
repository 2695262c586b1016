package muster.http.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Reads, builds and encodes JSON. Empty collections are written as Go writes its nil ones: null. */
public final class Json {
    public static final int DEEPEST_NESTING = 128;

    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST_NESTING)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static <T> ArrayNode array(Collection<T> items, Function<? super T, ? extends JsonNode> render) {
        ArrayNode array = array();
        items.forEach(item -> array.add(render.apply(item)));
        return array;
    }

    public static <T> JsonNode listOrNull(Collection<T> items, Function<? super T, ? extends JsonNode> render) {
        return items.isEmpty() ? NullNode.instance : array(items, render);
    }

    public static JsonNode textsOrNull(Collection<String> texts) {
        return listOrNull(texts, TextNode::valueOf);
    }

    public static <T> ObjectNode object(Map<String, T> entries, Function<? super T, ? extends JsonNode> render) {
        ObjectNode object = object();
        entries.forEach((key, value) -> object.set(key, render.apply(value)));
        return object;
    }

    public static ObjectNode texts(Map<String, String> entries) {
        return object(entries, TextNode::valueOf);
    }

    public static <T> JsonNode mapOrNull(Map<String, T> entries, Function<? super T, ? extends JsonNode> render) {
        return entries.isEmpty() ? NullNode.instance : object(entries, render);
    }

    public static JsonNode textsOrNull(Map<String, String> entries) {
        return mapOrNull(entries, TextNode::valueOf);
    }

    public static <T> JsonNode orNull(@Nullable T value, Function<? super T, ? extends JsonNode> render) {
        return value == null ? NullNode.instance : render.apply(value);
    }

    /** RFC 3339. */
    public static @Nullable String time(@Nullable Instant time) {
        return time == null ? null : time.toString();
    }

    public static long nanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    /** The value in a form that is copied, not encoded again, into each document that it becomes part of. */
    public static SerializedString preEncoded(JsonNode value) {
        return new SerializedString(encode(value).bytes().utf8String());
    }

    public static JsonNode spliced(SerializedString encoded) {
        return JsonNodeFactory.instance.rawValueNode(new RawValue(encoded));
    }

    public static Body encode(JsonNode value) {
        try {
            return Body.owning(MAPPER.writeValueAsBytes(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Encodes an array one element at a time, so that a long one never exists as a tree. */
    public static Body encode(Stream<? extends JsonNode> elements) {
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
            out.writeStartArray();
            for (Iterator<? extends JsonNode> each = elements.iterator(); each.hasNext(); ) {
                MAPPER.writeTree(out, each.next());
            }
            out.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Body.owning(bytes.toByteArray());
    }

    public static Body indent(Body compact) {
        return Body.utf8(parse(compact.bytes()).toPrettyString() + "\n");
    }

    /** Malformed or too deeply nested text is the caller's mistake. */
    public static JsonNode parse(ByteString text) {
        try {
            return mended(MAPPER.readTree(text.toArrayUnsafe()));
        } catch (StreamConstraintsException e) {
            throw ApiException.badRequest("the JSON is nested deeper than %d levels, or has an overlong name or number"
                    .formatted(DEEPEST_NESTING));
        } catch (JsonProcessingException e) {
            throw ApiException.badRequest("malformed JSON" + place(e.getLocation()) + ": " + problem(e));
        } catch (IOException e) {
            throw ApiException.badRequest("malformed JSON: it is not Unicode text");
        }
    }

    /** JSON can spell half of a surrogate pair, which UTF-8 and so the journal cannot hold. Go replaces it, too. */
    private static JsonNode mended(JsonNode value) {
        if (value instanceof ArrayNode array) {
            for (int at = 0; at < array.size(); at++) {
                array.set(at, mended(array.get(at)));
            }
        } else if (value instanceof ObjectNode object) {
            boolean namesAreWhole = true;
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                field.setValue(mended(field.getValue()));
                namesAreWhole &= !hasSurrogate(field.getKey());
            }
            if (!namesAreWhole) {
                ObjectNode renamed = object();
                object.forEachEntry((name, field) -> renamed.set(mended(name), field));
                return renamed;
            }
        } else if (value.isTextual() && hasSurrogate(value.textValue())) {
            return TextNode.valueOf(mended(value.textValue()));
        }
        return value;
    }

    private static boolean hasSurrogate(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return true;
            }
        }
        return false;
    }

    private static String mended(String text) {
        return LONE_SURROGATE.matcher(text).replaceAll("\uFFFD");
    }

    private static String place(@Nullable JsonLocation at) {
        return at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
    }

    /** Jackson's message, without its remarks on Jackson. */
    private static String problem(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceFirst("(?s)( \\(start marker| \\(for \\w+ starting| found after value|: enable `).*", "");
    }
}
