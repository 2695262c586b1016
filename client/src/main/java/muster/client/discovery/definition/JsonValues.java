package muster.client.discovery.definition;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.ConfigValue;

/** Reads a request's body into the values that configuration files are read into, so that one decoder serves both. */
public final class JsonValues {
    private static final int DEEPEST = 32;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();

    private JsonValues() {}

    /** Throws {@link IllegalArgumentException} unless the bytes are one JSON value. */
    public static ConfigValue parse(Bytes json) {
        try (JsonParser in = FACTORY.createParser(json.toArray())) {
            if (in.nextToken() == null) {
                throw new IllegalArgumentException("the body is empty");
            }
            ConfigValue value = read(in);
            if (in.nextToken() != null) {
                throw new IllegalArgumentException("the body is not JSON: text follows its end");
            }
            return value;
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("the body is not JSON: " + cause, e);
        }
    }

    private static ConfigValue read(JsonParser in) throws IOException {
        return switch (in.currentToken()) {
            case START_OBJECT -> readObject(in);
            case START_ARRAY -> readList(in);
            case VALUE_NULL -> new ConfigValue.Null();
            case VALUE_TRUE, VALUE_FALSE -> new ConfigValue.Bool(in.getBooleanValue());
            case VALUE_NUMBER_INT -> new ConfigValue.Whole(in.getLongValue());
            default -> ConfigValue.of(in.getText());
        };
    }

    private static ConfigValue readObject(JsonParser in) throws IOException {
        SortedMap<String, ConfigValue> entries = new TreeMap<>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            String name = in.currentName();
            in.nextToken();
            entries.put(name, read(in));
        }
        return new ConfigValue.Entries(entries);
    }

    private static ConfigValue readList(JsonParser in) throws IOException {
        List<ConfigValue> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(in));
        }
        return new ConfigValue.Items(items);
    }
}
