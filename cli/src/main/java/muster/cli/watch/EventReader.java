package muster.cli.watch;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads server-sent events. */
final class EventReader {
    private final BufferedReader lines;

    record Frame(String id, String event, String data) {}

    EventReader(InputStream in) {
        lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    }

    /** Empty at the end of the stream; a frame that was cut short is dropped. */
    Optional<Frame> next() throws IOException {
        String id = "";
        String event = "";
        List<String> data = new ArrayList<>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.isEmpty() && !data.isEmpty()) {
                return Optional.of(new Frame(id, event, String.join("\n", data)));
            }
            String[] field = line.split(": ?", 2);
            String value = field.length > 1 ? field[1] : "";
            switch (field[0]) {
                case "id" -> id = value;
                case "event" -> event = value;
                case "data" -> data.add(value);
                default -> {} // A comment, which is how the server shows that it is alive.
            }
        }
        return Optional.empty();
    }
}
