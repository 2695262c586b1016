package muster.persistence.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real Cassandra node in a child JVM, which ends when this process does, even by {@code kill -9}. */
public final class EmbeddedCassandra implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(15);
    private static final int POLL_MILLIS = 50;
    private static final int PROBE_MILLIS = 1000;

    /** An empty OPTIONS request in version 4 of the native protocol, and the opcode of its answer. */
    private static final byte[] OPTIONS = {4, 0, 0, 0, 5, 0, 0, 0, 0};

    private static final int SUPPORTED = 6;
    private static final int OPCODE_OFFSET = 4;

    /** A terminal signals the whole process group, but the parent needs its journal until it has shut down. */
    private static final List<String> DEAF_TO_THE_TERMINAL =
            List.of("/bin/sh", "-c", "trap '' INT HUP; exec \"$@\"", "muster-journal");

    private final JournalNode node;
    private final Process process;

    private EmbeddedCassandra(JournalNode node, Process process) {
        this.node = node;
        this.process = process;
    }

    /**
     * Starts the node and waits until it answers CQL.
     *
     * @throws JournalStartException with one line that names the cause
     */
    public static EmbeddedCassandra start(JournalNode node) {
        EmbeddedCassandra cassandra = launch(node);
        cassandra.awaitReady();
        return cassandra;
    }

    /** Starts the node without waiting, so that other work, or the rest of a ring, can start meanwhile. */
    public static EmbeddedCassandra launch(JournalNode node, String... jvmOptions) {
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.add("-Dmuster.journal.tied-to-parent=true");
        List<String> command = new ArrayList<>(DEAF_TO_THE_TERMINAL);
        command.addAll(CassandraCommand.prepare(node, JournalGuard.NONE, options));
        try {
            return new EmbeddedCassandra(
                    node,
                    new ProcessBuilder(command)
                            .directory(node.dataDir().toFile())
                            .redirectErrorStream(true)
                            .redirectOutput(console(node).toFile())
                            .start());
        } catch (IOException e) {
            throw new JournalStartException("journal: cannot start Cassandra: " + e.getMessage(), e);
        }
    }

    /** Returns once the node answers CQL. Otherwise ends it and throws {@link JournalStartException}. */
    public void awaitReady() {
        long start = System.nanoTime();
        try {
            while (!answers()) {
                if (process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    throw new JournalStartException("journal: " + describeExit());
                }
                if (System.nanoTime() - start > START_LIMIT.toNanos()) {
                    kill();
                    throw new JournalStartException("journal: Cassandra did not answer within %d s; see %s"
                            .formatted(START_LIMIT.toSeconds(), node.logFile()));
                }
            }
        } catch (InterruptedException e) {
            kill();
            Thread.currentThread().interrupt();
            throw new JournalStartException("journal: interrupted while starting", e);
        }
    }

    public JournalNode node() {
        return node;
    }

    public InetSocketAddress contactPoint() {
        return node.contactPoint();
    }

    public long pid() {
        return process.pid();
    }

    /** Completes when the node has ended, for any reason, with one line that says how. */
    public CompletionStage<String> onExit() {
        return process.onExit().thenApply(ended -> describeExit());
    }

    /** Ends the node at once, as {@code kill -9} does. No acknowledged write is lost. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Lets the node flush first, which takes about three seconds and shortens its next start. */
    @Override
    public void close() {
        // Process.destroy would also close the child's input, which it takes for our death.
        process.toHandle().destroy();
        try {
            process.waitFor(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        kill();
    }

    private boolean answers() {
        try (Socket socket = new Socket()) {
            socket.connect(node.contactPoint(), PROBE_MILLIS);
            socket.setSoTimeout(PROBE_MILLIS);
            socket.getOutputStream().write(OPTIONS);
            byte[] header = socket.getInputStream().readNBytes(OPTIONS.length);
            return header.length == OPTIONS.length && header[OPCODE_OFFSET] == SUPPORTED;
        } catch (IOException notYet) {
            return false;
        }
    }

    private String describeExit() {
        return "Cassandra ended with code %d%s; see %s".formatted(process.exitValue(), lastError(), node.logFile());
    }

    private String lastError() {
        try (Stream<String> lines = Files.lines(console(node), StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> line.regionMatches(true, 0, "error", 0, "error".length()))
                    .reduce((earlier, later) -> later)
                    .map(line -> " (" + line.strip() + ")")
                    .orElse("");
        } catch (IOException | UncheckedIOException unreadable) {
            return "";
        }
    }

    private static Path console(JournalNode node) {
        return node.dataDir().resolve("console.log");
    }
}
