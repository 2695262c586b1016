package muster.client.api;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import muster.protocol.rpc.ClientApi;

/** The answer to a request on the agent's own port. {@code left} completes if its caller hangs up. */
record DirectReply(HttpExchange http, CompletableFuture<Boolean> left) implements ClientApi.Reply {
    @Override
    public OutputStream begin(int status, String contentType) throws IOException {
        http.getResponseHeaders().set("Content-Type", contentType);
        http.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        http.sendResponseHeaders(status, 0);
        return http.getResponseBody();
    }

    @Override
    public boolean abandoned() {
        return left.isDone();
    }
}
