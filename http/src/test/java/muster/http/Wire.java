package muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One connection, spoken on byte by byte, for tests of what a client library would hide. */
public final class Wire implements AutoCloseable {
    private final Socket socket = new Socket();
    private final InputStream in;
    private final StringBuilder unread = new StringBuilder();

    /** One server-sent event. */
    public record Frame(long id, String event, JsonNode data) {}

    private interface Io<T> {
        T run() throws IOException;
    }

    Wire(InetSocketAddress address) {
        in = io(() -> {
            socket.setReceiveBufferSize(64 << 10);
            socket.setSoTimeout(60_000);
            socket.connect(address);
            return new BufferedInputStream(socket.getInputStream());
        });
    }

    public Wire ask(String methodAndPath, String... headers) {
        return write(methodAndPath + " HTTP/1.1\r\nHost: test\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n");
    }

    public Wire write(String text) {
        return io(() -> {
            socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            return this;
        });
    }

    public Wire writeChunk(String text) {
        return write(Integer.toHexString(text.length()) + "\r\n" + text + "\r\n");
    }

    /** The status line and the headers. */
    public String head() {
        StringJoiner head = new StringJoiner("\n");
        for (String line = rawLine(); !line.isEmpty(); line = rawLine()) {
            head.add(line);
        }
        return head.toString();
    }

    public byte[] body(String head) {
        Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
        assertThat(length.find()).isTrue();
        return io(() -> in.readNBytes(Integer.parseInt(length.group(1))));
    }

    /** The next line of a chunked body, or null at its end. */
    public String line() {
        while (unread.indexOf("\n") < 0) {
            int size = Integer.parseInt(rawLine(), 16);
            if (size == 0) {
                return null;
            }
            unread.append(new String(io(() -> in.readNBytes(size)), StandardCharsets.UTF_8));
            rawLine();
        }
        String line = unread.substring(0, unread.indexOf("\n"));
        unread.delete(0, line.length() + 1);
        return line;
    }

    /** The next event, or null at the stream's end. */
    public Frame frame() {
        Map<String, String> fields = new HashMap<>();
        for (String line = line(); line != null; line = line()) {
            if (line.contains(": ")) {
                fields.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 2));
            } else if (fields.containsKey("data")) {
                return new Frame(
                        Long.parseLong(fields.get("id")), fields.get("event"), RunningApi.parse(fields.get("data")));
            }
        }
        return null;
    }

    /** Sends no more, and goes on reading. */
    public Wire halfClose() {
        return io(() -> {
            socket.shutdownOutput();
            return this;
        });
    }

    public boolean isAtEnd() {
        return io(in::read) < 0;
    }

    /** Leaves with a reset, as a killed process with unread data does. */
    public void abort() {
        io(() -> {
                    socket.setSoLinger(true, 0);
                    return this;
                })
                .close();
    }

    @Override
    public void close() {
        io(() -> {
            socket.close();
            return this;
        });
    }

    public String rawLine() {
        StringBuilder line = new StringBuilder();
        for (int next = io(in::read); next != '\n'; next = io(in::read)) {
            assertThat(next).as("the connection is open").isNotNegative();
            line.append((char) next);
        }
        return line.toString().strip();
    }

    private static <T> T io(Io<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
