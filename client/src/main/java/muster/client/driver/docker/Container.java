package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import muster.client.driver.ExecSession;
import muster.client.driver.Run;
import muster.client.driver.TaskAddress;
import muster.client.driver.TaskHandle;
import muster.client.driver.docker.engine.Call;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.EngineRefusal;
import muster.client.driver.docker.engine.Request;
import muster.client.os.ProcessTable;
import muster.client.os.Signal;
import muster.client.os.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's container, whether this agent started it or an earlier one did. It outlasts an engine that is away. */
final class Container implements TaskHandle {
    private static final Logger LOG = LoggerFactory.getLogger(Container.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);
    private static final Duration DRAIN_LIMIT = Duration.ofMinutes(1);
    private static final int KILLED = 137;

    private final Engine engine;
    private final Run run;
    private final ContainerRecord record;
    private final boolean seenAlive;
    private final Consumer<Container> onEnd;
    private final ContainerLogs logs;
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();
    private @Nullable Thread watcher;
    private @Nullable Thread copier;
    private @Nullable Call waiting;
    /** The latest signal that could not be sent because the engine was away. */
    private volatile @Nullable Signal owed;

    private volatile boolean leaving;

    /** @param onEnd called when its exit is on disk, before anyone else learns of it */
    Container(Engine engine, Run run, ContainerRecord record, boolean seenAlive, Consumer<Container> onEnd) {
        this.engine = engine;
        this.run = run;
        this.record = record;
        this.seenAlive = seenAlive;
        this.onEnd = onEnd;
        logs = new ContainerLogs(engine, record, run.folder());
        if (record.exit() != null) {
            exit.complete(record.exit());
        }
    }

    ContainerRecord record() {
        return record;
    }

    /** Watching begins with the first call, by when the task's logs have a reader again. */
    @Override
    public synchronized CompletableFuture<Exit> exit() {
        if (watcher == null && !exit.isDone() && !leaving) {
            Thread copying = record.stdout().isEmpty() ? null : Threads.start("container-logs", logs);
            copier = copying;
            watcher = Threads.start("container", () -> watch(copying));
        }
        return exit;
    }

    private void watch(@Nullable Thread copying) {
        Optional<Exit> ended = Optional.empty();
        while (ended.isEmpty() && !leaving) {
            try {
                ended = Optional.of(awaitEnd());
            } catch (IOException e) {
                LOG.debug("Lost sight of container {} for now: {}", record.id(), e.toString());
                Threads.pause(BETWEEN_TRIES);
            }
        }
        logs.finish();
        join(copying, DRAIN_LIMIT);
        if (ended.isPresent() && !leaving) {
            try {
                ContainerRecord.of(run).write(record.ended(ended.get()));
            } catch (IOException e) {
                LOG.warn("Cannot record the exit of container {}: {}", record.id(), e.toString());
            }
            onEnd.accept(this);
            exit.complete(ended.get());
        }
    }

    private Exit awaitEnd() throws IOException {
        try (Call call = engine.newCall()) {
            synchronized (this) {
                waiting = call;
            }
            Signal late = owed;
            if (late != null) {
                owed = null;
                signal(late);
            }
            if (!leaving) {
                engine.send(call, Request.post("containers", record.id(), "wait"))
                        .json();
            }
        } catch (EngineRefusal e) {
            LOG.debug("Cannot wait for container {}: {}", record.id(), e.getMessage());
        }
        JsonNode state =
                engine.inspect(record.id()).map(found -> found.path("State")).orElse(null);
        if (state == null || neverRan(state)) {
            return Exit.vanished();
        }
        if (isAlive(state)) {
            throw new IOException("it still runs");
        }
        return exitIn(state);
    }

    static Exit exitIn(JsonNode state) {
        int code = state.path("ExitCode").asInt();
        // The flag is set when any of its processes was killed for memory, even if the task then ended well.
        boolean outOfMemory = state.path("OOMKilled").asBoolean() && code != 0;
        return new Exit(
                code, outOfMemory && code == KILLED ? Signal.SIGKILL.number() : 0, finishedAt(state), outOfMemory);
    }

    static boolean neverRan(JsonNode state) {
        return state.path("Status").asText().matches("created|configured|initialized");
    }

    static boolean isAlive(JsonNode state) {
        return state.path("Running").asBoolean() || state.path("Paused").asBoolean();
    }

    private static Instant finishedAt(JsonNode state) {
        try {
            Instant time =
                    OffsetDateTime.parse(state.path("FinishedAt").asText()).toInstant();
            return time.isAfter(Instant.EPOCH) ? time : Instant.now();
        } catch (DateTimeParseException e) {
            return Instant.now();
        }
    }

    private static void join(@Nullable Thread thread, Duration limit) {
        try {
            if (thread != null) {
                thread.join(limit.toMillis());
                thread.interrupt();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean seenAlive() {
        return seenAlive;
    }

    @Override
    public Optional<TaskAddress> address() {
        return Optional.ofNullable(record.address())
                .filter(address -> !address.ip().isEmpty());
    }

    @Override
    public void signal(Signal signal) {
        try {
            engine.ask(Request.post("containers", record.id(), "kill").with("signal", signal.number()), Engine.BRIEF);
        } catch (EngineRefusal e) {
            LOG.debug("Container {} did not take {}: {}", record.id(), signal, e.getMessage());
        } catch (IOException e) {
            owed = signal;
            hangUp();
        }
    }

    @Override
    public void kill() {
        signal(Signal.SIGKILL);
    }

    @Override
    public Signal defaultKillSignal() {
        return Signal.SIGTERM;
    }

    @Override
    public Usage usage(ProcessTable processes) {
        try {
            return usageIn(engine.ask(
                    Request.get("containers", record.id(), "stats")
                            .with("stream", false)
                            .with("one-shot", true),
                    Engine.BRIEF));
        } catch (IOException e) {
            LOG.debug("No figures for container {}: {}", record.id(), e.toString());
            return Usage.NONE;
        }
    }

    /** Docker passes on the counters of cgroup v1 or v2, and Podman gives only their sum. */
    static Usage usageIn(JsonNode stats) {
        JsonNode memory = stats.at("/memory_stats/stats");
        long resident = memory.path("total_rss").asLong()
                + memory.path("total_mapped_file").asLong()
                + memory.path("anon").asLong()
                + memory.path("file_mapped").asLong();
        JsonNode cpu = stats.at("/cpu_stats/cpu_usage");
        long system = cpu.path("usage_in_kernelmode").asLong();
        return new Usage(
                resident > 0 ? resident : stats.at("/memory_stats/usage").asLong(),
                memory.path("total_swap").asLong(),
                Duration.ofNanos(Math.max(0, cpu.path("total_usage").asLong() - system)),
                Duration.ofNanos(system));
    }

    @Override
    public ExecSession exec(List<String> command, ExecSession.@Nullable Size terminal) throws IOException {
        return ContainerSession.open(engine, record.id(), command, terminal);
    }

    private synchronized void hangUp() {
        if (waiting != null) {
            waiting.close();
        }
    }

    /** The agent is leaving, and the container runs on. */
    void leave() {
        leaving = true;
        hangUp();
        logs.leave();
        Thread copying;
        synchronized (this) {
            copying = copier;
        }
        join(copying, BETWEEN_TRIES);
    }
}
