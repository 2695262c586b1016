package muster.client.discovery.run;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a program to its end on the calling thread. Only the end of its output is kept. */
public final class Script {
    private static final long GLANCE_MILLIS = 20;
    private static final File NOTHING = new File("/dev/null");

    public record Exit(int code, String output) {}

    private Script() {}

    /** An aborted attempt kills the program and its descendants, and throws. */
    public static Exit await(Process process, Attempt attempt, int outputLimit) throws IOException {
        Tail output = new Tail(outputLimit);
        try (InputStream in = process.getInputStream()) {
            attempt.holding(() -> kill(process.toHandle()));
            // Polled, since a read would wait for every child that has inherited the pipe.
            while (!process.waitFor(GLANCE_MILLIS, TimeUnit.MILLISECONDS)) {
                output.take(in);
            }
            output.take(in);
            attempt.check();
            return new Exit(process.exitValue(), output.text());
        } catch (InterruptedException e) {
            kill(process.toHandle());
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent is stopping");
        }
    }

    /** With no input, and both outputs in one. */
    public static ProcessBuilder of(List<String> argv) {
        return new ProcessBuilder(argv).redirectInput(NOTHING).redirectErrorStream(true);
    }

    public static void kill(ProcessHandle process) {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
