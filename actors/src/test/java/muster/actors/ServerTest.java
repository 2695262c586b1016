package muster.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.audit.Verification;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.cassandra.Stages;
import muster.persistence.history.MemoryJournal;
import muster.protocol.control.Consistency;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Origin;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.tls.Tls;
import muster.protocol.view.ClusterState;
import muster.scheduler.GcPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whole servers in this JVM, with real remoting, sharding and persistence over a journal in memory. */
@Timeout(180)
class ServerTest {
    private final MemoryJournal journal = new MemoryJournal();
    private final Map<Server, AtomicBoolean> cutOff = new LinkedHashMap<>();

    @AfterEach
    void stop() {
        cutOff.keySet().parallelStream().forEach(Server::close);
    }

    private Server start(String name) throws IOException {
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
                Tls.OFF);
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
}
