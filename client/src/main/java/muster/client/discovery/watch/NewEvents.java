package muster.client.discovery.watch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import muster.protocol.schema.Bytes;

/** Picks from a list of user events those that a handler has not had. An event's {@code LTime} is its index. */
final class NewEvents {
    private static final JsonFactory FACTORY = new JsonFactory();

    private NewEvents() {}

    /** Empty if there are none. */
    static Optional<Bytes> after(long index, Bytes list) {
        byte[] json = list.toArray();
        List<String> fresh = new ArrayList<>();
        try (JsonParser in = FACTORY.createParser(json)) {
            in.nextToken();
            while (in.nextToken() == JsonToken.START_OBJECT) {
                int start = (int) in.currentTokenLocation().getByteOffset();
                if (indexOfEvent(in) > index) {
                    fresh.add(new String(
                            json, start, (int) in.currentLocation().getByteOffset() - start, StandardCharsets.UTF_8));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fresh.isEmpty() ? Optional.empty() : Optional.of(Bytes.utf8("[" + String.join(",", fresh) + "]"));
    }

    private static long indexOfEvent(JsonParser in) throws IOException {
        long index = 0;
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            boolean wanted = in.currentName().equals("LTime");
            in.nextToken();
            index = wanted ? in.getLongValue() : index;
            in.skipChildren();
        }
        return index;
    }
}
