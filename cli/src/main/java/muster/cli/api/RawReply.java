package muster.cli.api;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** An answer of any status and type, whose body is still to be read. */
public record RawReply(int status, UnaryOperator<String> header, InputStream body) implements AutoCloseable {
    /** The silence to allow a route that answers from memory. */
    public static final Duration PROMPT = Duration.ofSeconds(30);

    /** The body of a success. Anything else is thrown. */
    public InputStream accepted() throws IOException {
        if (status / 100 != 2) {
            throw new ApiFailure(status, new String(body.readNBytes(Api.LONGEST_ERROR), StandardCharsets.UTF_8));
        }
        return body;
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
