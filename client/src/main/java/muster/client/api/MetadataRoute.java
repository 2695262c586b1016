package muster.client.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import muster.client.node.NodeDescription;

/** {@code /v1/client/metadata}. Its JSON is handled here, since null in a map, which unsets a key, fits no record. */
record MetadataRoute(Exchange exchange, NodeDescription node) {
    static final String PATH = "/v1/client/metadata";
    private static final JsonFactory JSON = new JsonFactory();

    void serve() throws IOException {
        exchange.allow("GET", "PUT", "POST");
        if (!exchange.call().method().equals("GET")) {
            try {
                node.apply(changes());
            } catch (JsonProcessingException e) {
                throw Refusal.badRequest("malformed JSON: " + e.getOriginalMessage());
            } catch (IllegalArgumentException e) {
                throw Refusal.badRequest(String.valueOf(e.getMessage()));
            }
        }
        NodeDescription.Metadata metadata = node.metadata();
        try (JsonGenerator out = JSON.createGenerator(exchange.begin(200, Exchange.JSON))) {
            out.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeStartObject();
            write(out, "Meta", metadata.effective(), List.of());
            write(out, "Static", metadata.configured(), List.of());
            write(out, "Dynamic", metadata.applied().set(), metadata.applied().hidden());
            out.writeEndObject();
        }
    }

    private Map<String, Optional<String>> changes() throws IOException {
        Map<String, Optional<String>> changes = new TreeMap<>();
        try (JsonParser in = JSON.createParser(exchange.call().body().toArray())) {
            in.nextToken();
            for (String field; (field = in.nextFieldName()) != null; in.skipChildren()) {
                if (in.nextToken() == JsonToken.START_OBJECT && field.equals("Meta")) {
                    readEntries(in, changes);
                }
            }
        }
        if (changes.isEmpty()) {
            throw Refusal.badRequest("the body needs a \"Meta\" object with at least one key");
        }
        return changes;
    }

    private static void readEntries(JsonParser in, Map<String, Optional<String>> changes) throws IOException {
        for (String key; (key = in.nextFieldName()) != null; ) {
            if (!in.nextToken().isScalarValue()) {
                throw Refusal.badRequest("the value of \"" + key + "\" must be a string, or null to unset it");
            }
            changes.put(key, Optional.ofNullable(in.getValueAsString()));
        }
    }

    private static void write(JsonGenerator out, String name, Map<String, String> entries, List<String> unset)
            throws IOException {
        out.writeObjectFieldStart(name);
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            out.writeStringField(entry.getKey(), entry.getValue());
        }
        for (String key : unset) {
            out.writeNullField(key);
        }
        out.writeEndObject();
    }
}
