package muster.client.driver.docker.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One request of the Engine API. Whatever a job supplies reaches its head only percent-encoded. */
public final class Request {
    private interface Body {
        InputStream open() throws IOException;
    }

    private final String method;
    private final StringBuilder path = new StringBuilder();
    private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    private final List<String> headers = new ArrayList<>();
    private Body body = InputStream::nullInputStream;
    private long length;

    private Request(String method, String... segments) {
        this.method = method;
        for (String segment : segments) {
            // The name of an image spans several segments.
            path.append('/').append(encode(segment).replace("%2F", "/"));
        }
    }

    public static Request get(String... segments) {
        return new Request("GET", segments);
    }

    public static Request post(String... segments) {
        return new Request("POST", segments);
    }

    public static Request delete(String... segments) {
        return new Request("DELETE", segments);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public Request with(String name, Object value) {
        query.add(name + "=" + encode(value.toString()));
        return this;
    }

    public Request header(String name, String value) {
        headers.add(name + ": " + value + "\r\n");
        return this;
    }

    public Request json(JsonNode content) {
        return bytes("application/json", content.toString().getBytes(UTF_8));
    }

    public Request archive(byte[] tar) {
        return bytes("application/x-tar", tar);
    }

    public Request archive(Path tar) throws IOException {
        length = Files.size(tar);
        body = () -> Files.newInputStream(tar);
        return header("Content-Type", "application/x-tar");
    }

    private Request bytes(String type, byte[] content) {
        length = content.length;
        body = () -> new ByteArrayInputStream(content);
        return header("Content-Type", type);
    }

    byte[] head(String prefix) {
        return (method + " " + prefix + path + query + " HTTP/1.1\r\nHost: docker\r\nContent-Length: " + length + "\r\n"
                        + String.join("", headers) + "\r\n")
                .getBytes(UTF_8);
    }

    InputStream body() throws IOException {
        return body.open();
    }
}
