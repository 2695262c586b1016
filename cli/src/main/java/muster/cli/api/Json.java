package muster.cli.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SortedMap;
import muster.cli.terminal.CommandFailure;
import muster.hcl.source.Source;
import muster.hcl.syntax.Hcl;

/** JSON as the API writes it: names in any case, unknown fields skipped, and null for an empty text, list or map. */
public final class Json {
    private static final ObjectMapper MAPPER = mapper();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** Parses text that an error calls {@code origin}. */
    public static JsonNode parse(String text, String origin) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw invalid(origin, e);
        }
    }

    /** Reads UTF-8 or UTF-16, with or without a byte order mark. */
    public static JsonNode parse(byte[] bytes, String origin) {
        try {
            return MAPPER.readTree(bytes);
        } catch (JsonProcessingException e) {
            throw invalid(origin, e);
        } catch (IOException e) {
            throw new CommandFailure("%s is not text: %s".formatted(origin, e.getMessage()), e);
        }
    }

    private static CommandFailure invalid(String origin, JsonProcessingException cause) {
        String place = cause.getLocation() == null
                ? ""
                : " at line " + cause.getLocation().getLineNr();
        return new CommandFailure(
                "%s is not valid JSON%s: %s".formatted(origin, place, cause.getOriginalMessage()), cause);
    }

    /** Reads what a person wrote, so a mistake is shown in its line and in plain words. */
    public static JsonNode parse(Source file) {
        try {
            return parse(file.text(), file.name());
        } catch (CommandFailure inJacksonsWords) {
            Hcl.parseJson(file);
            throw inJacksonsWords;
        }
    }

    public static <T> T read(JsonNode json, Class<T> type) {
        try {
            return MAPPER.treeToValue(json, type);
        } catch (JsonProcessingException e) {
            throw new CommandFailure("the agent's answer has an unexpected shape: " + e.getOriginalMessage(), e);
        }
    }

    public static <T> List<T> readList(JsonNode json, Class<T> type) {
        return json.valueStream().map(element -> read(element, type)).toList();
    }

    public static String pretty(JsonNode json) {
        DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""))
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        try {
            return MAPPER.writer(printer).writeValueAsString(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ObjectMapper mapper() {
        JsonMapper.Builder builder = JsonMapper.builder()
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> type : List.of(String.class, List.class, SortedMap.class)) {
            builder.withConfigOverride(
                    type, each -> each.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        return builder.build();
    }
}
