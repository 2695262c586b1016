package muster.client.os;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.protocol.schema.Bytes;
import muster.protocol.text.Durations;

/** Runs a program of the host to its end, for its output. */
public final class Program {
    private static final int MOST_OUTPUT_BYTES = 64 << 20;

    public record Result(int code, Bytes output) {
        public String text() {
            return new String(output.toArray(), StandardCharsets.UTF_8).strip();
        }
    }

    private Program() {}

    /** The input is a few kilobytes at most, since it is written before anything is read. */
    public static Result run(ProcessBuilder command, byte[] input, Duration limit) throws IOException {
        if (!command.redirectErrorStream()) {
            command.redirectError(ProcessBuilder.Redirect.DISCARD);
        }
        Process process = command.start();
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        var unused = inTime.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).exceptionally(late -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            return process.toHandle().destroyForcibly();
        });
        try (InputStream out = process.getInputStream()) {
            feed(process, input);
            Result result = finish(process, out);
            if (!inTime.complete(true)) {
                throw new IOException(command.command().get(0) + " did not end within " + Durations.format(limit));
            }
            return result;
        } finally {
            inTime.complete(true);
            process.destroyForcibly();
        }
    }

    private static void feed(Process process, byte[] input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException e) {
            // It ended without reading, and its exit code says why.
        }
    }

    private static Result finish(Process process, InputStream out) throws IOException {
        byte[] output = out.readNBytes(MOST_OUTPUT_BYTES);
        try {
            return new Result(process.waitFor(), Bytes.copyOf(output));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
