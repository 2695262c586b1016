package muster.it.bench;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** One HTTP request, encoded ahead so that sending it costs the benchmark little. */
final class Call {
    private final byte[] bytes;

    Call(String method, String path, Map<String, String> headers, byte[] body) {
        StringBuilder head = new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: localhost\r\n");
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        byte[] start = (head + "Content-Length: " + body.length + "\r\n\r\n").getBytes(StandardCharsets.UTF_8);
        bytes = Arrays.copyOf(start, start.length + body.length);
        System.arraycopy(body, 0, bytes, start.length, body.length);
    }

    static Call get(String path) {
        return new Call("GET", path, Map.of(), new byte[0]);
    }

    static Call stream(String path) {
        return new Call("GET", path, Map.of("Accept", "text/event-stream"), new byte[0]);
    }

    static Call put(String path, String body) {
        return new Call("PUT", path, Map.of(), body.getBytes(StandardCharsets.UTF_8));
    }

    byte[] bytes() {
        return bytes;
    }
}
