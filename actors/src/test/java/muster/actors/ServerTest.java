package muster.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import muster.persistence.Stages;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.audit.Verification;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.history.MemoryJournal;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.Consistency;
import muster.protocol.control.History;
import muster.protocol.control.Operations;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Leadership;
import muster.protocol.journal.Origin;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Table;
import muster.protocol.spec.SampleJobs;
import muster.protocol.tls.Credentials;
import muster.protocol.tls.Tls;
import muster.protocol.tls.TlsPolicy;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import muster.scheduler.GcPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.pcollections.TreePMap;

/** Whole servers in this JVM, with real remoting, sharding and persistence over a journal in memory. */
@Timeout(180)
class ServerTest {
    @TempDir
    Path homes;

    private final MemoryJournal journal = new MemoryJournal();
    private final Map<Server, AtomicBoolean> cutOff = new LinkedHashMap<>();

    @AfterEach
    void stop() {
        cutOff.keySet().parallelStream().forEach(Server::close);
    }

    private Server start(String name) throws IOException {
        return start(name, journal);
    }

    private Server start(String name, MemoryJournal journal) throws IOException {
        return start(name, journal, Tls.OFF);
    }

    private Server start(String name, MemoryJournal journal, Tls tls) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        ServerSettings settings = new ServerSettings(
                new ServerInfo(name, "global", "dc1", "127.0.0.1", port, name + ":4647", name + ":4646", "test"),
                "127.0.0.1",
                JournalSettings.at(List.of(InetSocketAddress.createUnresolved("unused", 1))),
                new HeartbeatSettings(Duration.ofHours(1), Duration.ZERO, null, 50),
                new GcSettings(GcPolicy.DEFAULT, Duration.ofHours(1)),
                1,
                Duration.ofDays(1),
                tls,
                new KeySettings(homes.resolve(name), KeySettings.USUAL_USE));
        AtomicBoolean cut = new AtomicBoolean();
        Server server = Server.start(
                settings,
                () -> journal.through(call -> cut.get()
                        ? CompletableFuture.failedFuture(new UnavailableException("the cable is cut"))
                        : call.get()));
        cutOff.put(server, cut);
        return server;
    }

    private List<Server> startThree() throws IOException {
        List<Server> servers = List.of(start("one"), start("two"), start("three"));
        servers.forEach(server -> Stages.await(server.ready()));
        until(() -> servers.stream()
                .allMatch(server -> server.controlPlane().status().members().size() == 3));
        return servers;
    }

    private static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(20_000_000);
        }
    }

    private static Server leaderOf(List<Server> servers) {
        until(() -> servers.stream().anyMatch(ServerTest::leads));
        return servers.stream().filter(ServerTest::leads).findFirst().orElseThrow();
    }

    private static boolean leads(Server server) {
        return server.controlPlane().status().leads();
    }

    private static CompletionStage<Outcome> register(Server server, String job, int count) {
        Command<?> command = JobCommand.Register.of(SampleJobs.service(job, count), Ids.random());
        return server.controlPlane().submit(command, Origin.ANONYMOUS);
    }

    private static ClusterState read(Server server) {
        return Stages.await(server.controlPlane().read(Consistency.CONSISTENT));
    }

    @Test
    void aServerThatMeetsALaterReleasesBatchLeavesAndCannotStartAgain() throws IOException {
        Server server = start("old");
        Stages.await(server.ready());
        Stages.await(register(server, "before", 0));
        StoredBatch unreadable = journal.appendFromALaterRelease();

        // Its write finds the batch's number taken.
        register(server, "after", 0);

        until(() -> server.controlPlane().status().journalProblem() != null);
        assertThat(server.controlPlane().status().journalProblem()).contains("until it is upgraded", "has format 3");
        assertThat(server.controlPlane().status().leader()).isNull();
        Server restarted = start("old");
        assertThatThrownBy(() -> Stages.await(restarted.ready()))
                .isInstanceOf(ServerStartException.class)
                .hasMessageContaining("has format 3, from a newer release of Muster");
        assertThat(journal.batches.lastEntry().getValue()).isEqualTo(unreadable);
    }

    @Test
    void aJobIsPlacedThroughAnyServerAndWritesOutliveAHandOver() throws IOException {
        List<Server> servers = startThree();
        Command<?> node = new NodeCommand.Register(SampleNodes.node("worker"), Node.hashOf("secret"));
        Stages.await(servers.get(0).controlPlane().submit(node, Origin.ANONYMOUS));

        assertThat(Stages.await(register(servers.get(1), "web", 3))).isInstanceOf(Outcome.Applied.class);

        JobId web = new JobId("default", "web");
        assertThat(read(servers.get(2)).currentVersion(web)).isNotNull();
        until(() -> read(servers.get(2)).allocationsOf(web).size() == 3);

        Server leader = leaderOf(servers);
        List<Server> rest = servers.stream().filter(server -> server != leader).toList();
        CompletableFuture<Void> closed = CompletableFuture.runAsync(leader::close);
        List<CompletionStage<Outcome>> writes = new ArrayList<>();
        while (!closed.isDone()) {
            writes.add(register(rest.get(writes.size() % 2), "during-" + writes.size(), 0));
            LockSupport.parkNanos(20_000_000);
        }
        cutOff.remove(leader);

        assertThat(writes).allSatisfy(write -> assertThat(Stages.await(write)).isInstanceOf(Outcome.Applied.class));
        assertThat(read(rest.get(0)).jobsStartingWith("default/during-"))
                .hasSameSizeAs(writes)
                .allSatisfy(job -> assertThat(job.evaluations()).hasSize(1));
        assertThat(new OfflineJournal(journal.storage()).verify(index -> {})).isInstanceOf(Verification.Sound.class);
    }

    @Test
    void aCommandTooLargeForAMessageIsRefusedThroughEveryServer() throws IOException {
        Variable huge = new Variable("default", "huge", TreePMap.singleton("value", "x".repeat(5 << 20)));

        for (Server server : startThree()) {
            assertThat(Stages.await(
                            server.controlPlane().submit(new VariableCommand.Put(huge, null), Origin.ANONYMOUS)))
                    .isInstanceOfSatisfying(
                            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(Refusal.Code.TOO_LARGE));
        }
    }

    @Test
    void aLeaderThatLosesTheJournalGivesWayAndRejoins() throws IOException {
        List<Server> servers = startThree();
        Server leader = leaderOf(servers);
        List<Server> rest = servers.stream().filter(server -> server != leader).toList();

        cutOff.get(leader).set(true);
        Server successor = leaderOf(rest);
        assertThat(Stages.await(register(successor, "meanwhile", 0))).isInstanceOf(Outcome.Applied.class);

        cutOff.get(leader).set(false);
        until(() -> successor
                .controlPlane()
                .status()
                .self()
                .equals(leader.controlPlane().status().leader()));
        assertThat(Stages.await(register(leader, "afterwards", 0))).isInstanceOf(Outcome.Applied.class);
        assertThat(read(leader).jobs().entities()).containsOnlyKeys("default/afterwards", "default/meanwhile");
    }

    @Test
    void withoutTheJournalWritesAreRefusedWithTheReasonAndStaleReadsGoOn() throws IOException {
        Server server = start("alone");
        Stages.await(server.ready());
        Stages.await(register(server, "before", 0));

        cutOff.get(server).set(true);

        assertThat(Stages.await(register(server, "during", 0))).isInstanceOfSatisfying(Refusal.class, refusal -> {
            assertThat(refusal.code()).isEqualTo(Refusal.Code.UNAVAILABLE);
            assertThat(refusal.message()).contains("the cable is cut");
        });
        assertThat(Stages.await(server.controlPlane().read(Consistency.STALE))
                        .jobs()
                        .entities())
                .containsOnlyKeys("default/before");

        cutOff.get(server).set(false);
        until(() -> server.controlPlane().status().journalProblem() == null);
        assertThat(Stages.await(register(server, "after", 0))).isInstanceOf(Outcome.Applied.class);
    }

    private static long put(Server server, String path, String value) {
        Variable variable = new Variable("default", path, TreePMap.singleton("value", value));
        Outcome outcome =
                Stages.await(server.controlPlane().submit(new VariableCommand.Put(variable, null), Origin.ANONYMOUS));
        assertThat(outcome).isInstanceOf(Outcome.Applied.class);
        return outcome.reached();
    }

    private static String valueIn(ClusterState state, String path) {
        Variable variable = state.variables().get("default/" + path);
        return variable == null ? null : variable.items().get("value");
    }

    private void stop(Server server) {
        server.close();
        cutOff.remove(server);
    }

    private List<Path> keyFiles(String server) throws IOException {
        try (Stream<Path> files = Files.list(homes.resolve(server))) {
            return files.toList();
        }
    }

    @Test
    void secretsAreSealedAndTheirKeysPassFromServerToServer() throws IOException {
        Server founder = start("founder");
        Stages.await(founder.ready());
        long early = put(founder, "early", "hunter2-early");
        String first = read(founder).settings().keyring().active();
        Server joiner = start("joiner");
        Stages.await(joiner.ready());
        assertThat(valueIn(read(joiner), "early")).isEqualTo("hunter2-early");

        Operations operations = joiner.controlPlane().operations();
        String second = Stages.await(operations.rotateKey(null, false, Origin.ANONYMOUS))
                .keyId();
        until(() -> read(founder).settings().keyring().active().equals(second));
        assertThat(keyFiles("founder")).hasSize(2);
        put(founder, "late", "hunter2-late");
        stop(founder);

        assertThat(journal.batches.values())
                .noneMatch(
                        batch -> new String(batch.body().toArray(), StandardCharsets.ISO_8859_1).contains("hunter2"));
        assertThat(valueIn(Stages.await(joiner.controlPlane().history().stateAt(early)), "early"))
                .isEqualTo("hunter2-early");
        assertThat(Stages.await(operations.removeKey(second, true, Origin.ANONYMOUS)))
                .isInstanceOf(Refusal.class);
        assertThat(Stages.await(operations.removeKey(first, false, Origin.ANONYMOUS)))
                .isInstanceOf(Refusal.class);
        assertThat(Stages.await(operations.removeKey(first, true, Origin.ANONYMOUS)))
                .isInstanceOf(Outcome.Applied.class);
        until(() -> !Files.exists(homes.resolve("joiner").resolve(first + ".key")));
        stop(joiner);

        OfflineJournal keyless = new OfflineJournal(journal.storage());
        assertThat(keyless.verify(index -> {})).isInstanceOf(Verification.Sound.class);
        assertThat(keyless.replay(OptionalLong.empty(), index -> {}).variables().values())
                .hasSize(2)
                .allMatch(variable -> variable.items().isEmpty());

        Server stranger = start("stranger");
        until(() -> stranger.controlPlane().status().journalProblem() != null);
        assertThat(stranger.controlPlane().status().journalProblem()).contains(second, "lacks");
        assertThat(keyFiles("stranger")).isEmpty();
        Files.copy(keyFiles("joiner").get(0), homes.resolve("stranger").resolve(second + ".key"));
        Stages.await(stranger.ready());
        assertThat(valueIn(read(stranger), "early")).isEqualTo("hunter2-early");
    }

    @Test
    void aSnapshotReplacesAnotherClustersStateAndNoIndexGoesBack() throws IOException {
        Server source = start("source", new MemoryJournal());
        List<Server> servers = List.of(start("one"), start("two"));
        Stream.concat(Stream.of(source), servers.stream()).forEach(server -> Stages.await(server.ready()));
        long highest = 0;
        for (int round = 0; round <= 40; round++) {
            highest = put(source, "shared", "hunter2-" + round);
        }
        Stages.await(register(source, "web", 0));
        byte[] file = Stages.await(source.controlPlane().operations().snapshotOf(read(source)));
        assertThat(new String(file, StandardCharsets.ISO_8859_1)).doesNotContain("hunter2");

        Server follower = leaderOf(servers) == servers.get(0) ? servers.get(1) : servers.get(0);
        Operations operations = follower.controlPlane().operations();
        put(follower, "shared", "own");
        long before = put(follower, "only-here", "own");
        byte[] damaged = file.clone();
        damaged[file.length / 2] ^= 1;
        for (byte[] bad : List.of(damaged, Arrays.copyOf(file, file.length / 2), new byte[0])) {
            assertThat(Stages.await(operations.restore(bad, Origin.ANONYMOUS))).isInstanceOf(Refusal.class);
        }
        assertThat(valueIn(read(follower), "shared")).isEqualTo("own");

        long restored = Stages.await(operations.restore(file, Origin.ANONYMOUS)).reached();

        assertThat(restored).isGreaterThan(highest);
        for (Server server : servers) {
            assertThat(read(server).variables()).containsOnlyKeys("default/shared");
            assertThat(valueIn(read(server), "shared")).isEqualTo("hunter2-40");
            assertThat(read(server).indexOf(Table.VARIABLE.row("default/only-here")))
                    .isEqualTo(restored);
        }
        assertThat(put(follower, "only-here", "own"))
                .as("its live entity has recovered")
                .isGreaterThan(restored);
        assertThat(Stages.await(register(follower, "web", 1))).isInstanceOf(Outcome.Applied.class);
        History history = follower.controlPlane().history();
        assertThat(valueIn(Stages.await(history.stateAt(before)), "shared")).isEqualTo("own");
        assertThat(valueIn(Stages.await(history.stateAt(restored - 1)), "shared"))
                .isEqualTo("own");
        assertThat(Stages.await(history.entriesFrom(restored - 1, 1)).get(0).event())
                .isInstanceOf(SnapshotRestored.class);

        assertThat(Stages.await(operations.restore(file, Origin.ANONYMOUS))).isInstanceOf(Outcome.Applied.class);
        Server late = start("late");
        Stages.await(late.ready());
        assertThat(read(late).variables()).containsOnlyKeys("default/shared");
        assertThat(valueIn(read(late), "shared")).isEqualTo("hunter2-40");
        assertThat(new OfflineJournal(journal.storage()).verify(index -> {})).isInstanceOf(Verification.Sound.class);
    }

    @Test
    void remotingAdmitsOnlyServersAndTakesANewCertificateWithoutAnElection() throws Exception {
        List<Credentials> issued = SelfSigned.trustingEachOther(
                homes, "server.global.nomad", "server.global.nomad", "client.global.nomad");
        Credentials old = issued.get(0);
        Credentials renewed = issued.get(1);
        Tls tls = new Tls(TlsPolicy.strict("global"), old);
        Server first = start("one", journal, tls);
        Stages.await(first.ready());
        Server second = start("two", journal, tls);
        Stages.await(second.ready());
        assertThat(Stages.await(register(second, "before", 0))).isInstanceOf(Outcome.Applied.class);
        Leadership leadership = read(second).ledger().leadership();
        int port = first.controlPlane().status().self().serfPort();

        tls.renew(renewed);

        assertThat(SelfSigned.shownAt(port, old)).isEqualTo(renewed.chain().get(0));
        assertThatThrownBy(() -> SelfSigned.shownAt(port, issued.get(2))).isInstanceOf(IOException.class);
        assertThat(Stages.await(register(second, "after", 0))).isInstanceOf(Outcome.Applied.class);
        assertThat(read(second).ledger().leadership()).isEqualTo(leadership);
    }
}
