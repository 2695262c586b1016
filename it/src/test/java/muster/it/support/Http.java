package muster.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** Calls to one agent's HTTP port, with a token unless it is empty. */
public record Http(String address, String token) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public Http(String address) {
        this(address, "");
    }

    /** The status is 0 if there was no answer. */
    public record Reply(int status, String body, long index) {
        public boolean succeeded() {
            return status == 200;
        }

        public JsonNode json() {
            assertThat(status).as(body).isEqualTo(200);
            return parse(body);
        }
    }

    public static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode get(String path) {
        return call("GET", path, "", TIMEOUT).json();
    }

    public List<JsonNode> list(String path) {
        return get(path).valueStream().toList();
    }

    public Reply put(String path, String body) {
        return call("PUT", path, body, TIMEOUT);
    }

    public Reply call(String method, String path, String body, Duration timeout) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("X-Nomad-Token", token)
                .timeout(timeout)
                .build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Reply(
                        response.statusCode(),
                        response.body(),
                        response.headers()
                                .firstValueAsLong("X-Nomad-Index")
                                .orElse(response.headers()
                                        .firstValueAsLong("X-Consul-Index")
                                        .orElse(0))))
                .exceptionally(failure -> new Reply(0, failure.toString(), 0))
                .join();
    }
}
