package muster.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Cable;
import muster.it.support.Commands;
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
            Http survivor = allBut(leader).get(0).http();
            Patiently.until(
                    "the dead leader to be listed under the new one",
                    () -> survivor.get("/v1/agent/members")
                            .findValuesAsText("Status")
                            .contains("failed"));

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
    void everyServerIsReplacedByAnEmptyOneAtANewAddress() {
        String secret = "hunter2-" + UUID.randomUUID();
        muster().run(0, "var", "put", "-force", "replaced", "value=" + secret);
        undisturbedBy(() -> {
            for (WiredServer old : List.copyOf(wired)) {
                WiredServer fresh = WiredServer.create(root, old.agent().name() + "-new", journal, HEARTBEATS);
                restart(List.of(fresh.agent()));
                wired.add(fresh);
                clients.forEach(client -> Patiently.until(
                        "a client to learn of the server",
                        () -> client.http().get("/v1/agent/servers").toString().contains(fresh.rpcAddress())));
                old.agent().program().signal("TERM");
                assertThat(old.agent().program().awaitExit()).isZero();
                wired.remove(old);
                old.close();
            }
        });

        assertThat(muster().run(0, "var", "get", "-item=value", "replaced")).contains(secret);
        Patiently.until("only the new servers to be listed", () -> {
            JsonNode health = muster().json("operator", "autopilot", "health", "-json");
            return health.get("Servers").size() == 3
                    && health.get("FailureTolerance").asInt() == 2;
        });
        assertThat(muster().run(0, "operator", "raft", "list-peers"))
                .hasLineCount(4)
                .containsOnlyOnce("leader");
    }

    private Commands muster() {
        return new Commands(allBut(leader()).get(0));
    }

    @Test
    void aSnapshotOutlivesItsKeyAndItsRestoreDisturbsNoTask() throws IOException {
        Commands muster = muster();
        String file = root.resolve("backup.snap").toString();
        muster.run(0, "var", "put", "-force", "backup", "value=before");
        muster.run(0, "operator", "snapshot", "save", file);
        assertThat(muster.run(0, "operator", "snapshot", "inspect", file)).containsPattern("node +2");
        String key = muster.json("operator", "root", "keyring", "list", "-json")
                .get(0)
                .get("KeyID")
                .asText();
        muster.run(0, "operator", "root", "keyring", "rotate", "-full");
        Patiently.until(
                "the key's removal", () -> muster.run(0, "operator", "root", "keyring", "remove", key.substring(0, 8)));
        muster.run(0, "var", "put", "-force", "backup", "value=after");

        byte[] whole = Files.readAllBytes(Path.of(file));
        Path cut = Files.write(root.resolve("cut.snap"), Arrays.copyOf(whole, whole.length - 1));
        assertThat(muster.run(1, "operator", "snapshot", "restore", cut.toString()))
                .contains("damaged");
        assertThat(muster.run(0, "var", "get", "-item=value", "backup")).contains("after");
        muster.run(0, "operator", "snapshot", "restore", file);

        assertThat(muster.run(0, "var", "get", "-item=value", "backup")).contains("before");
        undisturbedBy(() -> {});
    }

    @Test
    void aDebugBundleCoversEveryAgentAndHoldsNoSecret() throws IOException {
        String secret = "hunter2-" + UUID.randomUUID();
        Commands muster = muster();
        Repeating writing = new Repeating(
                Duration.ofMillis(300),
                () -> any().put("/v1/var/debugged", "{\"Items\": {\"value\": \"%s\"}}".formatted(secret)));
        try (writing) {
            assertThat(muster.run(
                            0,
                            "operator",
                            "debug",
                            "-duration=2s",
                            "-log-level=trace",
                            "-output=" + root.resolve("debug")))
                    .contains("5 agents")
                    .doesNotContain("Warning");
        }

        try (Stream<Path> all = Files.walk(root.resolve("debug"))) {
            List<Path> files = all.filter(Files::isRegularFile).toList();
            assertThat(files)
                    .filteredOn(file -> file.endsWith("recording_0000.jfr"))
                    .hasSize(5)
                    .allSatisfy(file -> assertThat(file).isNotEmptyFile());
            for (Path file : files) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .as(file.toString())
                        .doesNotContain(secret);
            }
        }
    }

    @Test
    void theAlertRulesUseOnlyMetricsThatExist() throws IOException {
        InputStream stream = URI.create(leader().agent().http().address() + "/v1/event/stream")
                .toURL()
                .openStream();
        try (stream) {
            String published = Stream.of(leader().agent(), clients.get(0))
                    .map(agent -> new Commands(agent).run(0, "operator", "metrics", "-format=prometheus"))
                    .collect(Collectors.joining());
            assertThat(Pattern.compile("nomad_\\w+")
                            .matcher(Files.readString(Path.of("../conf/alerts.yml")))
                            .results()
                            .map(MatchResult::group))
                    .filteredOn(name -> !name.startsWith("nomad_agent_tls_"))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(published).contains("# TYPE " + name + " "));
        }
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
    void serversThatAllComeBackOnNewAddressesFindEachOtherAndShareTheKeysOfOne() throws IOException {
        Path keys = Path.of("data", "server", "keystore");
        Path kept = leader().agent().home().resolve(keys);
        wired.forEach(WiredServer::close);
        wired.replaceAll(old -> WiredServer.create(root, old.agent().name() + "-moved", journal, HEARTBEATS));
        Path copy = servers().get(0).home().resolve(keys);
        Files.createDirectories(copy.getParent());
        Files.move(kept, copy);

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
