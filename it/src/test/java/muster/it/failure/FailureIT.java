package muster.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Cable;
import muster.it.support.Http;
import muster.it.support.Installed;
import muster.it.support.Jobs;
import muster.it.support.Journal;
import muster.it.support.Ledger;
import muster.it.support.Patiently;
import muster.it.support.Repeating;
import muster.it.support.Starts;
import muster.it.support.Webhook;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Three servers, two clients and a journal, each a process, under one fault after another. After each, no node has gone
 * down, no task has restarted, no acknowledged write is lost and no index has gone back.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailureIT {
    private static final String HEARTBEATS = "server { min_heartbeat_ttl = \"2s\", heartbeat_grace = \"6s\" }";
    private static final Duration PAST_THE_DEADLINE = Duration.ofSeconds(10);

    private final Path root = Installed.scratch("failure");
    private final Journal journal = Journal.alone(root);
    private final List<WiredServer> wired = new CopyOnWriteArrayList<>();
    private final List<Agent> clients = new ArrayList<>();
    private final Starts residents = new Starts(root.resolve("residents"));
    private final Starts movers = new Starts(root.resolve("movers"));
    private Webhook webhook;
    private List<Long> residentPids;

    @BeforeAll
    void start() throws IOException {
        journal.start();
        IntStream.range(0, 3).forEach(n -> wired.add(WiredServer.create(root, "server-" + n, journal, HEARTBEATS)));
        restart(servers());
        List<String> addresses = wired.stream().map(WiredServer::rpcAddress).toList();
        for (String name : List.of("client-0", "client-1")) {
            clients.add(Agent.client(root, name, addresses, "").start());
            any().put("/v1/jobs", Jobs.sleeper("resident-" + name, name, residents.file()))
                    .json();
        }
        residentPids = residents.awaitRunning(2);
        webhook = new Webhook();
        any().put("/v1/watch/hook", """
                {"Type": "job", "Job": "watched", "Webhook": {"URL": "%s"}}""".formatted(webhook.url())).json();
    }

    @AfterAll
    void stop() {
        clients.forEach(Agent::close);
        wired.forEach(WiredServer::close);
        journal.close();
        residents.close();
        movers.close();
        if (webhook != null) {
            webhook.close();
        }
    }

    private List<Agent> servers() {
        return wired.stream().map(WiredServer::agent).toList();
    }

    private Http any() {
        return servers().stream()
                .filter(server -> server.program().isAlive())
                .findFirst()
                .orElseThrow()
                .http();
    }

    private WiredServer leader() {
        return wired.get(servers().indexOf(Agent.leaderOf(servers())));
    }

    private List<Agent> allBut(WiredServer one) {
        return servers().stream().filter(server -> !server.equals(one.agent())).toList();
    }

    private static void restart(List<Agent> servers) {
        servers.forEach(Agent::start);
        servers.forEach(Agent::awaitWrites);
    }

    private void undisturbedBy(Runnable fault) {
        Ledger ledger = new Ledger(this::servers);
        Repeating load = new Repeating(Duration.ofMillis(100), ledger::step);
        try (load) {
            ledger.awaitMoreWrites(3);
            fault.run();
            servers().forEach(Agent::awaitWrites);
            ledger.awaitMoreWrites(3);
        }
        ledger.assertNothingLost();
        assertNobodyWasDisturbed();
        assertTheWatchDelivers();
    }

    private void assertNobodyWasDisturbed() {
        assertThat(Patiently.until("the audit log", () -> any().list("/v1/audit/events?type=NodeFellSilent")))
                .isEmpty();
        assertThat(residents.all()).isEqualTo(residentPids);
        assertThat(residents.running()).isEqualTo(residentPids);
    }

    private void assertTheWatchDelivers() {
        String changed = Jobs.errand("watched").replace("\"true\"", "\"true " + UUID.randomUUID() + "\"");
        long index = Patiently.until(
                        "a write", () -> any().put("/v1/jobs", changed).json())
                .get("JobModifyIndex")
                .asLong();
        Patiently.until(
                "a delivery",
                () -> webhook.deliveries().stream()
                        .anyMatch(delivery ->
                                delivery.result().path("JobModifyIndex").asLong() == index));
    }

    private static void cutPastTheDeadline(Cable... cables) {
        Stream.of(cables).forEach(Cable::cut);
        Patiently.sleep(PAST_THE_DEADLINE.plusSeconds(5));
        Stream.of(cables).forEach(Cable::mend);
    }

    @Test
    void theLeaderIsKilledAndThenEveryServer() {
        undisturbedBy(() -> {
            WiredServer leader = leader();
            leader.agent().program().kill();
            allBut(leader).forEach(Agent::awaitWrites);

            servers().forEach(server -> server.program().kill());
            Patiently.sleep(PAST_THE_DEADLINE);
            journal.verify();
            restart(servers());
        });
    }

    @Test
    void theLeaderHandsOverOnSigtermAndTheLastServerCarriesOnAlone() {
        undisturbedBy(() -> {
            WiredServer first = leader();
            first.agent().program().signal("TERM");
            assertThat(first.agent().program().awaitExit()).isZero();
            WiredServer second = leader();
            second.agent().program().kill();

            Agent.leaderOf(servers()).awaitWrites();
            restart(List.of(first.agent(), second.agent()));
        });
    }

    @Test
    void theLeaderIsFrozen() {
        undisturbedBy(() -> {
            WiredServer leader = leader();
            leader.agent().program().signal("STOP");
            Patiently.sleep(PAST_THE_DEADLINE);
            allBut(leader).forEach(Agent::awaitWrites);
            leader.agent().program().signal("CONT");
        });
    }

    @Test
    void theLeaderIsCutOffFromItsPeers() {
        undisturbedBy(() -> cutPastTheDeadline(leader().peers()));
    }

    @Test
    void theLeaderIsCutOffFromTheJournalAndItsPeersWhileClientsReachIt() {
        undisturbedBy(() -> {
            WiredServer leader = leader();
            cutPastTheDeadline(leader.journal(), leader.peers());
        });
    }

    @Test
    void twoServersAreCutOffFromTheClients() {
        undisturbedBy(() -> {
            WiredServer leader = leader();
            WiredServer other = wired.get((wired.indexOf(leader) + 1) % wired.size());
            cutPastTheDeadline(leader.clients(), other.clients());
        });
    }

    @Test
    void withoutTheJournalWritesAreRefusedWithTheReasonAndStaleReadsGoOn() {
        undisturbedBy(() -> {
            journal.program().kill();
            for (Agent server : servers()) {
                Http.Reply refusal = server.http().put("/v1/jobs", Jobs.errand("refused"));
                assertThat(refusal.status()).isEqualTo(503);
                assertThat(refusal.body()).contains("journal");
                assertThat(server.http().list("/v1/nodes?stale")).hasSize(2);
            }
            journal.start();
        });
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void aDeadNodeIsReplacedThoughTheLeaderDiesWithItAndStopsItsTaskWhenItReturns() {
        Patiently.sleep(PAST_THE_DEADLINE);
        assertNobodyWasDisturbed();
        any().put("/v1/jobs", Jobs.sleeper("mover", "", movers.file())).json();
        long original = movers.awaitRunning(1).get(0);
        String host =
                any().get("/v1/job/mover/allocations").get(0).get("NodeName").asText();
        Agent client = clients.stream()
                .filter(each -> each.name().equals(host))
                .findFirst()
                .orElseThrow();
        Agent leader = leader().agent();

        leader.program().kill();
        client.program().kill();
        movers.awaitRunning(2);
        client.start();

        assertThat(movers.awaitRunning(1)).doesNotContain(original);
        assertThat(any().list("/v1/audit/events?type=NodeFellSilent")).hasSize(1);
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void serversThatAllComeBackOnNewAddressesFindEachOther() {
        wired.forEach(WiredServer::close);
        wired.replaceAll(old -> WiredServer.create(root, old.agent().name() + "-moved", journal, HEARTBEATS));

        restart(servers());

        assertThat(Agent.leaderOf(servers())
                        .http()
                        .get("/v1/job/mover")
                        .get("ID")
                        .asText())
                .isEqualTo("mover");
        assertThat(webhook.deliveries()).map(Webhook.Delivery::index).isSorted();
        journal.verify();
    }
}
