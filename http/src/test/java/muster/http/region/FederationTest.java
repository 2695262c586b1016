package muster.http.region;

import static muster.http.RunningApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.http.acl.AclSettings;
import muster.protocol.acl.AccessCommand;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.control.ServerInfo;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Regions in this JVM, each one server over a cluster in memory. */
class FederationTest {
    private static final String ROOT = "00000000-0000-4000-8000-000000000001";
    private static final String SECRET = "{\"Items\": {\"password\": \"hunter2\"}}";

    @RegisterExtension
    final RunningApi sockets = new RunningApi();

    private final List<Region> started = new ArrayList<>();

    private final class Region extends MemoryCluster {
        final int rpcPort = freePort();
        final int serfPort = freePort();
        final ServerInfo self;
        final AclSettings acl;
        HttpServer server;

        Region(String name, String... retryJoin) {
            this(name, AclSettings.OFF, retryJoin);
        }

        Region(String name, AclSettings acl, String... retryJoin) {
            this.acl = acl;
            self = new ServerInfo(
                    "one", name, "dc1", "127.0.0.1", serfPort, "127.0.0.1:" + rpcPort, "127.0.0.1:1", "test");
            start(retryJoin);
            started.add(this);
        }

        void start(String... retryJoin) {
            server = HttpServer.start(
                    HttpSettings.at(RunningApi.ANY_PORT, loopback(rpcPort))
                            .withAcl(acl)
                            .withFederation(new FederationSettings(
                                    loopback(serfPort), List.of(retryJoin), Duration.ofSeconds(1), 0)),
                    this);
        }

        @Override
        public ClusterStatus status() {
            return new ClusterStatus(self, self, Duration.ZERO, List.of(new ClusterStatus.Member(self, true)), null);
        }

        String serf() {
            return "127.0.0.1:" + serfPort;
        }

        RunningApi.Response send(String method, String path, String body) {
            return sendAs(ROOT, method, path, body);
        }

        RunningApi.Response sendAs(String secret, String method, String path, String body) {
            return RunningApi.begin(server.httpAddress(), method, path, body, "X-Nomad-Token", secret)
                    .join();
        }

        List<Integer> floodWithWrites(String region) {
            List<CompletableFuture<RunningApi.Response>> writes = IntStream.range(0, 40)
                    .mapToObj(n -> RunningApi.begin(
                            server.httpAddress(), "PUT", "/v1/var/v" + n + "?region=" + region, SECRET))
                    .toList();
            return writes.stream().map(write -> write.join().status()).toList();
        }

        JsonNode token(boolean global) {
            return send(
                            "PUT",
                            "/v1/acl/token",
                            "{\"Type\": \"client\", \"Policies\": [\"nodes\"], \"Global\": %s}".formatted(global))
                    .json();
        }

        boolean admits(JsonNode token) {
            return sendAs(token.get("SecretID").asText(), "GET", "/v1/nodes", "")
                            .status()
                    == 200;
        }

        RunningApi.Response get(String path) {
            return send("GET", path, "");
        }

        JsonNode join(String address) {
            return send("PUT", "/v1/agent/join?address=" + address, "").json();
        }

        void awaitRegions(String... names) {
            eventually(() -> get("/v1/regions")
                    .json()
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList()
                    .equals(List.of(names)));
        }

        double gauge(String name) {
            return get("/v1/metrics")
                    .json()
                    .get("Gauges")
                    .valueStream()
                    .filter(series -> series.get("Name").asText().equals(name))
                    .mapToDouble(series -> series.get("Value").asDouble())
                    .sum();
        }
    }

    private static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** From below the range of outgoing connections, so that it stays free. */
    private static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(18_000, 20_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                Thread.onSpinWait();
            }
        }
    }

    /** Those that a full collection leaves in this JVM. */
    private static long instancesOf(Class<?> type) {
        try {
            Object histogram = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {new String[0]},
                            new String[] {String[].class.getName()});
            return histogram
                    .toString()
                    .lines()
                    .map(line -> line.strip().split(" +", -1))
                    .filter(columns -> columns.length > 3 && columns[3].equals(type.getName()))
                    .mapToLong(columns -> Long.parseLong(columns[1]))
                    .sum();
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    @AfterEach
    void stop() {
        started.parallelStream().forEach(region -> region.server.close());
    }

    @Test
    void requestsStreamsAndJobsGoToTheRegionTheyName() {
        Region west = new Region("west");
        Region east = new Region("east");
        assertThat(west.join(east.serf()).get("num_joined").asInt()).isOne();
        assertThat(east.get("/v1/regions").text()).isEqualTo("[\"east\",\"west\"]");
        assertThat(west.get("/v1/agent/members").json().findValuesAsText("Name"))
                .containsExactly("one.west", "one.east");

        Wire stream = sockets.connect(west.server.httpAddress())
                .ask("GET /v1/var/a/b?region=east", "Accept: text/event-stream");
        assertThat(stream.head()).contains(" 200 ", "text/event-stream");
        assertThat(stream.frame().event()).isEqualTo("absent");
        long index = west.send("PUT", "/v1/var/db?region=east", SECRET).index();

        assertThat(east.get("/v1/var/db").index()).isEqualTo(index);
        assertThat(west.get("/v1/var/db?region=east").text()).contains("hunter2");
        assertThat(west.send("DELETE", "/v1/var/other?region=east", "").status())
                .isEqualTo(204);
        west.get("/v1/var/db").isRefused(404, "not found");
        west.get("/v1/var/other?region=east").isRefused(404, "not found");
        west.get("/v1/jobs?region=nowhere").isRefused(400, "nowhere");

        String job = RunningApi.bodyOf(SampleJobs.service("web", 1).with(JobSpec::region, "east"))
                .toString();
        assertThat(west.send("PUT", "/v1/jobs", job).status()).isEqualTo(200);
        assertThat(east.get("/v1/jobs").each("ID")).containsExactly("web");
        assertThat(west.get("/v1/jobs").each("ID")).isEmpty();

        stream.abort();
        eventually(() -> east.gauge("nomad.http.parked") == 0 && west.gauge("nomad.federation.in_flight") == 0);
    }

    @Test
    void aLargeAnswerArrivesWhole() {
        Region west = new Region("west");
        Region east = new Region("east");
        west.join(east.serf());
        for (int job = 0; job < 600; job++) {
            east.register(SampleJobs.service("job-" + job, 1));
        }

        assertThat(west.get("/v1/jobs?region=east").text())
                .hasSizeGreaterThan(256 << 10)
                .isEqualTo(east.get("/v1/jobs").text());
    }

    @Test
    void regionsLearnOfEachOtherThroughAThird() {
        Region west = new Region("west");
        Region east = new Region("east", west.serf());
        Region north = new Region("north", west.serf());

        east.awaitRegions("east", "north", "west");
        north.awaitRegions("east", "north", "west");
        assertThat(north.get("/v1/status/leader?region=east").json().asText()).isEqualTo(east.self.rpcAddress());
    }

    @Test
    void aRegionThatHangsCostsNoMemoryAndIsBackWithoutAJoin() throws IOException {
        Region west = new Region("west");
        Region east = new Region("east");
        east.server.close();
        long before = instancesOf(Line.class);
        try (ServerSocket frozen = new ServerSocket(east.rpcPort, 50, InetAddress.getLoopbackAddress())) {
            west.must(new SettingsCommand.NoteRegion("east", List.of(east.self)));
            long index = west.view().index();
            assertThat(west.floodWithWrites("east")).as(frozen.toString()).isSubsetOf(502, 503);
            west.awaitRegions("west");
            west.get("/v1/jobs?region=east").isRefused(503, "no path to region \"east\"");
            assertThat(west.get("/v1/agent/members").json().findValuesAsText("Status"))
                    .containsExactly("alive", "failed");
            assertThat(west.floodWithWrites("east")).containsOnly(503);
            eventually(() -> west.gauge("nomad.federation.in_flight") == 0 && west.gauge("nomad.http.parked") == 0);
            // Greetings go on, one at a time.
            eventually(() -> instancesOf(Line.class) <= before + 2);
            assertThat(west.view().index()).isEqualTo(index);
        }

        east.start();
        west.awaitRegions("east", "west");
        assertThat(west.get("/v1/vars?region=east").json())
                .as("writes that were kept for later")
                .isEmpty();
    }

    @Test
    void aJoinThatCannotWorkSaysWhy() {
        Region west = new Region("west");
        Region twin = new Region("west");

        assertThat(west.join(west.serf()).get("num_joined").asInt()).isOne();
        assertThat(west.join(twin.serf()).get("error").asText()).contains("not in this cluster");
        assertThat(west.join("127.0.0.1:99999").get("error").asText()).contains("host:port");
        assertThat(west.view().settings().regions()).isEmpty();
    }

    @Test
    void aclsAreWrittenInTheAuthoritativeRegionAndReachOneThatWasCutOff() {
        AclSettings acl = new AclSettings(true, Duration.ofMinutes(1), Duration.ofHours(1), "", "west", ROOT, null);
        Region west = new Region("west", acl);
        Region east = new Region("east", acl, west.serf());
        east.awaitRegions("east", "west");
        east.send("PUT", "/v1/acl/bootstrap", "{\"BootstrapSecret\": \"%s\"}".formatted(ROOT))
                .json();
        east.send("PUT", "/v1/acl/policy/nodes", "{\"Rules\": \"node { policy = \\\"read\\\" }\"}");
        east.send("PUT", "/v1/acl/role", "{\"Name\": \"staff\", \"Policies\": [{\"Name\": \"nodes\"}]}")
                .json();
        east.send("PUT", "/v1/namespace/shop", "{}");
        JsonNode ofWest = west.token(false);
        JsonNode global = east.token(true);
        eventually(() -> east.admits(global));
        JsonNode ofEast = east.token(false);

        assertThat(List.of(west.admits(global), west.admits(ofWest), east.admits(ofEast)))
                .containsOnly(true);
        assertThat(List.of(east.admits(ofWest), west.admits(ofEast))).containsOnly(false);
        assertThat(east.get("/v1/acl/roles").each("ID"))
                .hasSize(1)
                .isEqualTo(west.get("/v1/acl/roles").each("ID"));
        assertThat(east.get("/v1/namespaces").each("Name")).contains("shop");

        west.server.close();
        west.must(
                new AccessCommand.DeleteTokens(List.of(global.get("AccessorID").asText())));
        assertThat(east.send("PUT", "/v1/namespace/more", "{}").status()).isIn(502, 503);
        assertThat(east.send(
                                "PUT",
                                "/v1/jobs",
                                RunningApi.bodyOf(SampleJobs.service("web", 1).with(JobSpec::region, "east"))
                                        .toString())
                        .status())
                .isEqualTo(200);
        assertThat(east.admits(global)).isTrue();

        west.start();
        eventually(() -> !east.admits(global));
        assertThat(east.admits(ofEast)).isTrue();
    }
}
