package muster.client.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogCursorTest {
    @TempDir
    Path folder;

    /** One agent's reading of messages written as stream, second and text. Returns what it copies. */
    private String read(String... messages) throws IOException {
        StringBuilder copied = new StringBuilder();
        try (LogCursor cursor = new LogCursor(folder.resolve("cursor"))) {
            long since = cursor.rewind();
            for (String message : messages) {
                String[] parts = message.split(" ", 3);
                if (Long.parseLong(parts[1]) >= since) {
                    ByteBuffer text = UTF_8.encode(parts[2]);
                    cursor.skipCopied(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), text);
                    copied.append(UTF_8.decode(text));
                }
            }
            cursor.save();
        }
        return copied.toString();
    }

    @Test
    void equalLinesWithinOneSecondAreToldApartByTheirCount() throws IOException {
        assertThat(read("0 99 a", "0 100 x", "1 100 e", "0 100 x")).isEqualTo("axex");
        assertThat(read("0 99 a", "0 100 x", "1 100 e", "0 100 x", "0 100 x", "1 101 f"))
                .isEqualTo("xf");
        assertThat(read("0 99 a", "0 100 x", "1 100 e", "0 100 x", "0 100 x", "1 101 f"))
                .isEmpty();
    }

    @Test
    void aStreamThatWasSilentForLongGoesOn() throws IOException {
        assertThat(read("1 5 old", "0 100 x")).isEqualTo("oldx");
        assertThat(read("1 5 old", "0 100 x", "1 100 new")).isEqualTo("new");
    }

    @Test
    void aClockThatIsSetBackLosesNothingThatIsFollowed() throws IOException {
        assertThat(read("0 100 a", "0 40 b", "0 41 c")).isEqualTo("abc");
    }
}
