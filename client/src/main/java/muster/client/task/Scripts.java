package muster.client.task;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import muster.client.discovery.run.Tail;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.client.os.Threads;
import muster.client.task.hook.TaskContext.ScriptResult;

/** Runs a command inside a task with no input, and keeps the last of its output. */
public final class Scripts {
    /** For output still on its way when the command ends. A child left in the background may hold the pipes for ever. */
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(1);

    private Scripts() {}

    /** Blocks until the command ends, which closing the session brings about. */
    public static ScriptResult await(ExecSession session, int outputLimit) throws IOException {
        Tail output = new Tail(outputLimit);
        session.stdin().close();
        List<Thread> readers = List.of(collect(session.stdout(), output), collect(session.stderr(), output));
        try {
            int code = session.exit().get();
            for (Thread reader : readers) {
                reader.join(LAST_OUTPUT.toMillis());
            }
            synchronized (output) {
                return new ScriptResult(code, output.text());
            }
        } catch (ExecutionException | CancellationException e) {
            throw new IOException("the script's end is unknown: " + requireNonNullElse(e.getCause(), e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent is stopping");
        }
    }

    /** The command is ended if the time runs out. */
    static CompletableFuture<ScriptResult> start(
            Loop loop, TaskHandle task, List<String> command, Duration timeout, int outputLimit) {
        CompletableFuture<ScriptResult> result = new CompletableFuture<>();
        Threads.start("script", () -> {
            try (ExecSession session = task.exec(command, null)) {
                Loop.Timer deadline = loop.after(timeout, () -> {
                    result.completeExceptionally(
                            new IOException("the script did not end within " + TaskEvents.text(timeout)));
                    loop.offload(session::close);
                });
                result.complete(await(session, outputLimit));
                deadline.cancel();
            } catch (IOException | RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    private static Thread collect(InputStream stream, Tail output) {
        return Threads.start("script-output", () -> {
            byte[] buffer = new byte[4096];
            try {
                for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                    synchronized (output) {
                        output.write(buffer, count);
                    }
                }
            } catch (IOException closed) {
                // The session was closed, so nobody wants the rest.
            }
        });
    }
}
