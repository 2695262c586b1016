package muster.client.discovery.watch;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import muster.client.discovery.definition.WatchSpec;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.Script;
import muster.client.os.Threads;
import muster.client.state.StateFile;
import muster.client.task.Loop;
import muster.protocol.schema.Bytes;
import muster.protocol.text.Durations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs programs and calls webhooks.
 *
 * @param folder private to the agent. It holds each program's input until it has started, and its process id until it
 *     has ended.
 */
public record RealHandlers(Agenda agenda, Path folder) implements Handlers {
    private static final Logger LOG = LoggerFactory.getLogger(RealHandlers.class);
    private static final int OUTPUT_LIMIT = 1024;
    private static final Duration GLANCE = Duration.ofMillis(200);

    /** A process's start is reckoned from the boot time, which moves a little with the clock. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(3);

    public record Running(long pid, Instant started) {}

    @Override
    public void run(WatchSpec watch, long index, Bytes input, Attempt attempt) throws IOException {
        if (watch.handler() instanceof WatchSpec.Handler.Webhook webhook) {
            call(webhook, index, input, attempt);
            return;
        }
        String hash = watch.hash();
        StateFile<Running> note = new StateFile<>(folder.resolve(hash + ".running"), Running.class);
        awaitPredecessor(note, attempt);
        Process process = start(
                (WatchSpec.Handler.Program) watch.handler(),
                index,
                Files.write(folder.resolve(hash + ".json"), input.toArray()));
        try {
            note.write(new Running(process.pid(), Instant.now()));
        } catch (IOException e) {
            LOG.debug("Cannot note the process of watch {}", hash, e);
        }
        Script.Exit exit = Script.await(process, attempt, OUTPUT_LIMIT);
        Files.deleteIfExists(note.path());
        if (exit.code() != 0) {
            throw new IOException(withOutput("exit status " + exit.code(), exit.output()));
        }
        LOG.debug("The handler of watch {} took index {}: {}", hash, index, exit.output());
    }

    /** The input is a file, so a handler that never reads it holds nothing up. */
    private static Process start(WatchSpec.Handler.Program program, long index, Path input) throws IOException {
        try {
            ProcessBuilder builder = Script.of(program.argv()).redirectInput(input.toFile());
            builder.environment().put("CONSUL_INDEX", Long.toString(index));
            return builder.start();
        } finally {
            Files.deleteIfExists(input);
        }
    }

    /** An agent that was killed may have left a run behind. */
    private static void awaitPredecessor(StateFile<Running> note, Attempt attempt) throws IOException {
        Optional<ProcessHandle> earlier;
        try {
            earlier = note.read()
                    .flatMap(running ->
                            ProcessHandle.of(running.pid()).filter(process -> startedAt(process, running.started())));
        } catch (IOException e) {
            // Only a loss of power damages the note, and that ends the process too.
            return;
        }
        // One that has ended and is not yet reaped has no command.
        while (earlier.flatMap(process -> process.info().command()).isPresent()) {
            attempt.holding(() -> earlier.ifPresent(Script::kill));
            if (!Threads.pause(GLANCE)) {
                throw new InterruptedIOException("the agent is stopping");
            }
        }
    }

    private static boolean startedAt(ProcessHandle process, Instant time) {
        return process.info()
                .startInstant()
                .filter(start -> Duration.between(start, time).abs().compareTo(START_TOLERANCE) < 0)
                .isPresent();
    }

    private void call(WatchSpec.Handler.Webhook webhook, long index, Bytes input, Attempt attempt) throws IOException {
        Loop.Timer deadline = agenda.after(
                webhook.timeout(), () -> attempt.abort("no answer within " + Durations.format(webhook.timeout())));
        try {
            Map<String, String> headers =
                    Map.of("Content-Type", "application/json", "X-Consul-Index", Long.toString(index));
            HttpCall.Response response = webhook.call().send(headers, input, attempt, OUTPUT_LIMIT);
            if (!response.succeeded()) {
                throw new IOException(withOutput("HTTP " + response.statusLine(), response.text()));
            }
        } finally {
            deadline.cancel();
        }
    }

    private static String withOutput(String problem, String output) {
        return output.isBlank() ? problem : problem + ": " + output.strip();
    }
}
