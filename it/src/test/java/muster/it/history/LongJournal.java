package muster.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Patiently;
import muster.it.support.Ports;
import muster.it.support.Program;
import muster.it.support.Repeating;
import muster.persistence.Stages;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.history.Storage;
import muster.persistence.index.Segment;
import muster.persistence.log.Position;
import muster.protocol.entity.Ids;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Prints how long the past takes to read on a long journal, and checks only that the answers are right. It runs only when
 * named: {@code -Dit.test=LongJournal}, with {@code -Dmuster.history.entries} and {@code -Dmuster.history.writes} (to a
 * batch) for another journal.
 */
class LongJournal {
    private static final int ENTRIES = Integer.getInteger("muster.history.entries", 1_000_000);
    private static final int WRITES_A_BATCH = Integer.getInteger("muster.history.writes", 8);
    private static final int SAMPLES = 15;
    private static final int LIVE_SAMPLES = 300;

    /** The nodes have no clients, and what the leader would do about that is not to be measured. */
    private static final String UNDISTURBED = """
            server { heartbeat_grace = "1h", job_gc_interval = "1h" }
            """;

    private final Path root = Installed.scratch("history");
    private final Journal journal = Journal.alone(root);
    private final JournalSettings settings =
            JournalSettings.at(List.of(new InetSocketAddress(journal.host(), journal.port())));
    private final Agent server = Agent.server(root, "server", Ports.free(4), List.of(journal.address()), UNDISTURBED);
    private final Random random = new Random(3);

    @AfterEach
    void stop() {
        server.close();
        journal.close();
    }

    @Test
    void thePastIsRead() {
        journal.start().awaitOpen();
        Chronicle chronicle = Patiently.until("the schema", () -> new Chronicle(settings, ENTRIES, WRITES_A_BATCH));
        Workload workload = new Workload(chronicle);
        try (chronicle) {
            workload.runTo(ENTRIES);
        }
        Position end = chronicle.position();
        System.out.printf("%,d entries in %,d batches%n", end.index(), end.sequence());
        // Before a server encrypts, in a checkpoint, the secrets that this journal has in the clear.
        System.out.printf("that is %,.0f entries a second%n", end.index() / offline("verify", "The journal is sound"));
        server.start().awaitWrites();
        once("indexing all of it", () -> awaitIndex(end));
        measureReads(workload.allocations);
        measureLiveRequests();
        server.close();
        offline("replay", "service-1");
        System.out.printf("that is %,.0f entries a second%n", end.index() / offline("replay -full", "service-1"));
    }

    private void awaitIndex(Position end) {
        long last = end.sequence() / Segment.BATCHES - 1;
        try (Storage storage = Storage.openExisting(settings)) {
            Patiently.until(
                    "the index",
                    () -> Stages.await(storage.index().bucket(Segment.era(last), 0))
                            .containsKey(last));
        }
    }

    private void measureReads(List<String> allocations) {
        int collected = allocations.size() / 2;
        reads("a job at an index", n -> "/v1/job/service-1?at=" + anyIndex(), "service-1");
        reads("all allocations at an index", n -> "/v1/allocations?at=" + anyIndex(), "running");
        reads(
                "why, of a collected allocation",
                n -> "/v1/audit/why/allocation/" + allocations.get(random.nextInt(collected)),
                "completed on");
        reads("why, of a collected job", n -> "/v1/audit/why/job/batch-" + random.nextInt(collected), "4 complete");
        reads("why, of a running job", n -> "/v1/audit/why/job/service-" + n, "placed on");
        reads("why, of a node", n -> "/v1/audit/why/node/" + Ids.derivedFrom("worker-" + n), "registered");
        reads(
                "one job's history",
                n -> "/v1/audit/events?entity=job/default/batch-" + random.nextInt(collected),
                "JobPurged");
        reads(
                "one node's history, 1,000 entries",
                n -> "/v1/audit/events?entity=node/" + Ids.derivedFrom("worker-" + n),
                "NodeRegistered");
        reads("one key's values", n -> "/v1/audit/key/config/" + random.nextInt(Workload.KEYS), "Value");
        reads("a diff", n -> "/v1/audit/diff?from=%d&to=%d".formatted(anyIndex(), anyIndex()), "Edited");
    }

    /** After the services have started. */
    private int anyIndex() {
        return random.nextInt(10_000, ENTRIES);
    }

    private void measureLiveRequests() {
        IntFunction<JsonNode> write = n -> server.http()
                .put("/v1/var/live", "{\"Items\": {\"n\": \"%d\"}}".formatted(random.nextLong()))
                .json();
        IntFunction<JsonNode> read = n -> server.http().get("/v1/job/service-" + n % Workload.SERVICES);
        Consumer<String> live = beside -> {
            sample("live writes" + beside, LIVE_SAMPLES, write);
            sample("live reads" + beside, LIVE_SAMPLES, read);
        };
        live.accept(", warming up");
        live.accept("");
        Repeating past = new Repeating(Duration.ZERO, () -> server.http().get("/v1/jobs?at=" + anyIndex()));
        try (past) {
            live.accept(" beside reads of the past");
        }
        try (Program replay = audit("replay -full", "beside.log").start()) {
            // Its first word of progress shows that it has started to fold.
            Patiently.until("the replay", () -> !replay.output().isEmpty());
            live.accept(" beside a full replay");
            System.out.println(replay.isAlive() ? "the replay outlasted them" : "the replay ended before they did");
        }
    }

    private Program audit(String words, String log) {
        return new Program(
                root.resolve(log),
                "audit %s -journal=%s".formatted(words, journal.address()).split(" "));
    }

    /** Returns the seconds that it took, the start of the command's JVM included. */
    private double offline(String command, String expected) {
        Duration journalBefore = cpuOf(journal.program());
        long began = System.nanoTime();
        AtomicReference<Duration> cpu = new AtomicReference<>(Duration.ZERO);
        try (Program program = audit(command, command + ".log").start()) {
            Patiently.until("the end of audit " + command, () -> {
                ProcessHandle.of(program.pid())
                        .flatMap(process -> process.info().totalCpuDuration())
                        .ifPresent(cpu::set);
                return !program.isAlive();
            });
            assertThat(program.output()).contains(expected);
            program.output().lines().filter(line -> line.startsWith("Replayed")).forEach(System.out::println);
        }
        double seconds = (System.nanoTime() - began) / 1e9;
        System.out.printf(
                "audit %s: %.1f s; CPU %,d ms, and %,d ms in the journal%n",
                command,
                seconds,
                cpu.get().toMillis(),
                cpuOf(journal.program()).minus(journalBefore).toMillis());
        return seconds;
    }

    private void reads(String what, IntFunction<String> path, String expected) {
        sample(what, SAMPLES, n -> {
            var reply = server.http().call("GET", path.apply(n), "", Duration.ofMinutes(1));
            assertThat(reply.succeeded() && reply.body().contains(expected))
                    .as(reply::body)
                    .isTrue();
            return reply;
        });
    }

    private void once(String what, Runnable work) {
        sample(what, 1, n -> {
            work.run();
            return n;
        });
    }

    private void sample(String what, int count, IntFunction<?> request) {
        Duration serverBefore = cpuOf(server.program());
        Duration journalBefore = cpuOf(journal.program());
        double[] millis = IntStream.range(0, count)
                .mapToDouble(n -> {
                    long began = System.nanoTime();
                    assertThat(request.apply(n)).isNotNull();
                    return (System.nanoTime() - began) / 1e6;
                })
                .sorted()
                .toArray();
        System.out.printf(
                "%-40s median %7.1f ms, 99%% %7.1f ms, slowest %7.1f ms; mean CPU %6.1f ms in the server, %6.1f ms in the journal%n",
                what,
                millis[count / 2],
                millis[count * 99 / 100],
                millis[count - 1],
                cpuOf(server.program()).minus(serverBefore).toMillis() / (double) count,
                cpuOf(journal.program()).minus(journalBefore).toMillis() / (double) count);
    }

    private static Duration cpuOf(Program program) {
        return Stream.concat(ProcessHandle.of(program.pid()).stream(), program.descendants().stream())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
