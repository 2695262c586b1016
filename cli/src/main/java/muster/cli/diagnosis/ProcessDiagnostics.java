package muster.cli.diagnosis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import muster.cli.config.LogLevel;
import muster.cli.process.LogLines;
import muster.protocol.agent.Diagnostics;
import muster.protocol.rpc.ExecMessages.Output;
import muster.protocol.schema.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes about this process, which its server and its client both offer. */
public final class ProcessDiagnostics implements Diagnostics {
    static final String TEXT = "text/plain; charset=utf-8";
    static final String JSON = "application/json";
    static final int MOST_MONITORS = 16;

    private static final Logger LOG = LoggerFactory.getLogger(ProcessDiagnostics.class);
    private static final int MOST_REPORTS = 4;
    private static final int LONGEST_RECORDING_SECONDS = 600;

    private final Supplier<Facts> facts;
    private final BooleanSupplier allowsProfiles;
    private final Semaphore monitors = new Semaphore(MOST_MONITORS);
    private final Semaphore reports = new Semaphore(MOST_REPORTS);

    public ProcessDiagnostics(Supplier<Facts> facts, BooleanSupplier allowsProfiles) {
        this.facts = facts;
        this.allowsProfiles = allowsProfiles;
    }

    @Override
    public Facts facts() {
        return facts.get();
    }

    @Override
    public Output open(String operation, UnaryOperator<String> parameters) {
        return switch (operation) {
            case "monitor" -> monitor(parameters);
            case "host" -> new Report(JSON).begin(() -> Bytes.utf8(host().toString()));
            default -> profile(operation.replaceFirst(PROFILES, ""), parameters);
        };
    }

    /** Nomad's route gives the fields bare, and its command line looks for them in {@code HostData}. */
    private ObjectNode host() throws IOException {
        ObjectNode data = HostReport.take(System.getenv(), facts().dataDir());
        return data.deepCopy().set("HostData", data);
    }

    private Output monitor(UnaryOperator<String> parameters) {
        LogLevel level = level(parameters.apply("log_level"));
        LogLines lines = new LogLines(flag(parameters, "log_json"), flag(parameters, "log_include_location"));
        boolean plain = flag(parameters, "plain");
        if (!monitors.tryAcquire()) {
            throw new Declined(429, "this agent's log already has %d readers".formatted(MOST_MONITORS));
        }
        return new LogMonitor(level, lines, plain, monitors::release);
    }

    private static LogLevel level(String name) {
        return Stream.of(LogLevel.values())
                .filter(level -> level.name().equalsIgnoreCase(name.isEmpty() ? "info" : name))
                .findFirst()
                .orElseThrow(() -> new Declined(
                        400, "log_level must be trace, debug, info, warn or error, not \"%s\"".formatted(name)));
    }

    private static boolean flag(UnaryOperator<String> parameters, String name) {
        return switch (parameters.apply(name).toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "", "false", "f", "0" -> false;
            default -> throw new Declined(400, name + " must be true or false");
        };
    }

    private Output profile(String name, UnaryOperator<String> parameters) {
        if (!allowsProfiles.getAsBoolean()) {
            throw new Declined(403, "Permission denied: this agent sets enable_debug = false");
        }
        return switch (name) {
            case "goroutine", "threadcreate", "block", "mutex" -> text(Profiles::threads);
            case "heap", "allocs" -> {
                boolean collecting = flag(parameters, "gc");
                yield text(() -> Profiles.heap(collecting));
            }
            case "cmdline" -> text(Profiles::commandLine);
            case "profile", "trace" -> {
                Duration length = length(parameters.apply("seconds"));
                Report report = new Report("application/octet-stream");
                yield report.begin(
                        () -> Bytes.copyOf(Profiles.recording(length, name.equals("trace"), report.abandoned)));
            }
            default ->
                throw new Declined(
                        404,
                        "there is no profile \"%s\": ask for goroutine, heap, profile, trace or cmdline"
                                .formatted(name));
        };
    }

    private static Duration length(String seconds) {
        if (!seconds.matches("\\d{0,3}") || Integer.parseInt("0" + seconds) > LONGEST_RECORDING_SECONDS) {
            throw new Declined(400, "seconds must be a whole number up to " + LONGEST_RECORDING_SECONDS);
        }
        return Duration.ofSeconds(Math.max(1, Integer.parseInt("0" + seconds)));
    }

    private Output text(Supplier<String> work) {
        return new Report(TEXT).begin(() -> Bytes.utf8(work.get()));
    }

    /** An answer of one piece, made on a thread of its own. */
    private final class Report implements Output {
        final CountDownLatch abandoned = new CountDownLatch(1);

        private final String contentType;
        private final CompletableFuture<Optional<Bytes>> whole = new CompletableFuture<>();
        private final AtomicBoolean asked = new AtomicBoolean();

        Report(String contentType) {
            this.contentType = contentType;
        }

        Report begin(Callable<Bytes> work) {
            if (!reports.tryAcquire()) {
                throw new Declined(429, "this agent is already taking %d profiles".formatted(MOST_REPORTS));
            }
            Thread thread = new Thread(() -> make(work), "diagnosis");
            thread.setDaemon(true);
            thread.start();
            return this;
        }

        private void make(Callable<Bytes> work) {
            try {
                whole.complete(Optional.of(work.call()));
            } catch (Exception | LinkageError e) {
                LOG.warn("A diagnostic report failed", e);
                whole.completeExceptionally(e);
            } finally {
                reports.release();
            }
        }

        @Override
        public String contentType() {
            return contentType;
        }

        @Override
        public CompletableFuture<Optional<Bytes>> next() {
            return asked.getAndSet(true) ? CompletableFuture.completedFuture(Optional.empty()) : whole;
        }

        @Override
        public void close() {
            abandoned.countDown();
        }
    }
}
