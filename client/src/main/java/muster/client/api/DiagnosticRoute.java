package muster.client.api;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.protocol.agent.Diagnostics;
import muster.protocol.schema.Bytes;

/** This agent's log, host and profiles, whether asked on its own port or through a server. */
record DiagnosticRoute(Exchange exchange, Diagnostics diagnostics) {
    void serve() throws IOException {
        exchange.allow("GET");
        try (Diagnostics.Output output = open()) {
            OutputStream out = exchange.begin(200, output.contentType());
            out.flush();
            for (Optional<Bytes> piece = await(output); piece.isPresent(); piece = await(output)) {
                out.write(piece.get().toArray());
                out.flush();
            }
        }
    }

    private Diagnostics.Output open() {
        try {
            return diagnostics.open(
                    exchange.path().substring(Diagnostics.PREFIX.length()),
                    name -> exchange.parameter(name).orElse(""));
        } catch (Diagnostics.Declined e) {
            throw new Refusal(e.status(), String.valueOf(e.getMessage()));
        }
    }

    /** Empty too once the caller has left. */
    private Optional<Bytes> await(Diagnostics.Output output) {
        CompletableFuture<Optional<Bytes>> next = output.next();
        while (!next.thenApply(piece -> true)
                .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                .join()) {
            if (exchange.abandoned() || Thread.currentThread().isInterrupted()) {
                return Optional.empty();
            }
        }
        return next.join();
    }
}
