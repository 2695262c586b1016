package muster.http.ui;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says how one JSON list of objects is made from another, so that a change to one of 10,000 rows costs one row. Each
 * element of a patch is a new object, or {@code [start, count]} for a run of the earlier list.
 */
final class ListPatch {
    private static final JsonFactory JSON = new JsonFactory();

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private int runStart;
    private int runLength;

    private ListPatch() {}

    /** Null unless both are lists of objects. */
    static byte @Nullable [] between(byte[] before, byte[] after) {
        List<ByteBuffer> earlier = objectsIn(before);
        List<ByteBuffer> later = earlier == null ? null : objectsIn(after);
        if (earlier == null || later == null) {
            return null;
        }
        Map<ByteBuffer, Integer> positions = new HashMap<>();
        for (int position = 0; position < earlier.size(); position++) {
            positions.put(earlier.get(position), position);
        }
        ListPatch patch = new ListPatch();
        patch.out.write('[');
        for (ByteBuffer object : later) {
            Integer position = positions.get(object);
            if (position == null) {
                patch.endRun();
                patch.append(after, object.position(), object.remaining());
            } else {
                patch.keep(position);
            }
        }
        patch.endRun();
        patch.out.write(']');
        return patch.out.toByteArray();
    }

    private void keep(int position) {
        if (position != runStart + runLength) {
            endRun();
            runStart = position;
        }
        runLength++;
    }

    private void endRun() {
        if (runLength > 0) {
            byte[] run = ("[" + runStart + "," + runLength + "]").getBytes(StandardCharsets.US_ASCII);
            append(run, 0, run.length);
            runLength = 0;
        }
    }

    private void append(byte[] bytes, int offset, int length) {
        if (out.size() > 1) {
            out.write(',');
        }
        out.write(bytes, offset, length);
    }

    private static @Nullable List<ByteBuffer> objectsIn(byte[] json) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                return null;
            }
            List<ByteBuffer> objects = new ArrayList<>();
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                int start = (int) parser.currentTokenLocation().getByteOffset();
                int end = (int) parser.skipChildren().currentLocation().getByteOffset();
                objects.add(ByteBuffer.wrap(json, start, end - start));
            }
            return parser.currentToken() == JsonToken.END_ARRAY ? objects : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
