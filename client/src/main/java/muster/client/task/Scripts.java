package muster.client.task;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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

    /** Blocks. The command is ended if the time runs out or the thread is interrupted. */
    public static ScriptResult run(TaskHandle task, List<String> command, Duration timeout, int outputLimit)
            throws IOException, InterruptedException {
        Tail output = new Tail(outputLimit);
        try (ExecSession session = task.exec(command, null)) {
            session.stdin().close();
            List<Thread> readers = List.of(collect(session.stdout(), output), collect(session.stderr(), output));
            int code = session.exit().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            for (Thread reader : readers) {
                reader.join(LAST_OUTPUT.toMillis());
            }
            synchronized (output) {
                return new ScriptResult(code, output.text());
            }
        } catch (TimeoutException e) {
            throw new IOException("the script did not end within " + TaskEvents.text(timeout), e);
        } catch (ExecutionException e) {
            throw new IOException("the script's end is unknown: " + e.getCause(), e);
        }
    }

    static CompletableFuture<ScriptResult> start(
            TaskHandle task, List<String> command, Duration timeout, int outputLimit) {
        CompletableFuture<ScriptResult> result = new CompletableFuture<>();
        Threads.start("script", () -> {
            try {
                result.complete(run(task, command, timeout, outputLimit));
            } catch (IOException | InterruptedException | RuntimeException e) {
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
