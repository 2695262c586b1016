package muster.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.discovery.DiscoveryAgent;
import muster.client.discovery.DiscoverySettings;
import muster.client.discovery.definition.Definitions;
import muster.client.discovery.definition.WatchSpec;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.control.MemoryCluster;
import muster.protocol.tls.Tls;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pcollections.TreePMap;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

/** An agent's side of service discovery, against a server's real ports over a cluster in memory. */
class DiscoveryTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path home;

    private final MemoryCluster cluster = new MemoryCluster();
    private HttpServer server;
    private DiscoveryAgent agent;
    private InetSocketAddress port;
    private InetSocketAddress dns;
    private List<WatchSpec> watches = List.of();
    private volatile Optional<String> reloadOutcome = Optional.empty();

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.start(
                HttpSettings.at(ANY_PORT, ANY_PORT).withConsul(ANY_PORT),
                cluster,
                call -> agent.api().serve(call));
        try (ServerSocket one = new ServerSocket(0);
                ServerSocket other = new ServerSocket(0)) {
            port = new InetSocketAddress(InetAddress.getLoopbackAddress(), one.getLocalPort());
            dns = new InetSocketAddress(InetAddress.getLoopbackAddress(), other.getLocalPort());
        }
        startAgent();
    }

    private void startAgent() throws IOException {
        agent = DiscoveryAgent.start(settings(), null, () -> CompletableFuture.completedFuture(reloadOutcome));
        agent.connect();
    }

    private DiscoverySettings settings() {
        return new DiscoverySettings(
                "edge",
                "0.1.0",
                "dc1",
                "127.0.0.7",
                TreePMap.empty(),
                false,
                home.resolve("state"),
                List.of("127.0.0.1:" + server.rpcAddress().getPort()),
                port,
                dns,
                new Definitions(List.of(), List.of(), watches),
                Tls.OFF,
                false,
                "");
    }

    @AfterEach
    void stop() {
        agent.close();
        server.close();
    }

    private static HttpResponse<String> send(InetSocketAddress to, String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.getPort() + "/v1/" + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .timeout(Duration.ofSeconds(60))
                .build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    private void put(String path, String body) {
        HttpResponse<String> response = send(port, "PUT", path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    private JsonNode get(String path) throws IOException {
        return new ObjectMapper().readTree(send(port, "GET", path, "").body());
    }

    private static <T> void becomes(Callable<T> read, T expected) throws Exception {
        Instant deadline = Instant.now().plusSeconds(30);
        while (!expected.equals(read.call()) && Instant.now().isBefore(deadline)) {
            Thread.sleep(10);
        }
        assertThat(read.call()).isEqualTo(expected);
    }

    private void watch(WatchSpec... wanted) {
        watches = List.of(wanted);
        agent.reload(settings());
    }

    private WatchSpec recording(WatchTarget target, String then) {
        String script = "(cat; echo) >> " + home.resolve("runs") + "; " + then;
        return new WatchSpec(target, new WatchSpec.Handler.Program(List.of("/bin/sh", "-c", script)), "", "");
    }

    private List<String> values() throws IOException {
        List<String> values = new ArrayList<>();
        for (String line :
                Files.exists(home.resolve("runs")) ? Files.readAllLines(home.resolve("runs")) : List.<String>of()) {
            values.add(new String(
                    Base64.getDecoder()
                            .decode(new ObjectMapper()
                                    .readTree(line)
                                    .path("Value")
                                    .asText()),
                    StandardCharsets.UTF_8));
        }
        return values;
    }

    @Test
    void aRegistrationReachesTheCatalogAndDnsAndOutlivesARestart() throws Exception {
        put("agent/service/register", "{'Name':'web','ID':'a/b+c','Port':80,'Tags':['eu'],'Check':{'TTL':'1h'}}");
        put("agent/check/pass/service:a/b+c?note=fine", "");
        becomes(() -> get("health/service/web").findValuesAsText("Output").contains("fine"), true);

        agent.close();
        startAgent();

        assertThat(get("agent/service/a%2Fb+c").get("Port").asInt()).isEqualTo(80);
        put("agent/maintenance?enable=false", "");
        becomes(() -> lookUp("EU.web.service.consul."), List.of("127.0.0.7"));
        put("agent/service/maintenance/a/b+c?enable=true", "");
        becomes(() -> lookUp("web.service.consul."), List.of());
        put("agent/service/deregister/a/b+c", "");
        becomes(() -> get("catalog/service/web").size(), 0);
    }

    private List<String> lookUp(String name) throws IOException {
        Message query =
                Message.newQuery(org.xbill.DNS.Record.newRecord(Name.fromConstantString(name), Type.A, DClass.IN));
        return new SimpleResolver(dns)
                .send(query).getSection(Section.ANSWER).stream()
                        .map(record -> record.rdataToString())
                        .toList();
    }

    @Test
    void theAgentsRoutesAnswerOnAServersPortToo() {
        put("agent/service/register", "{'Name':'web','Check':{'TTL':'1h','Status':'warning'}}");

        assertThat(send(server.consulAddress(), "GET", "agent/self", "").body())
                .contains("\"NodeName\":\"edge\"", "\"services\":\"1\"");
        HttpResponse<String> health =
                send(server.consulAddress(), "GET", "agent/health/service/name/web?format=text", "");
        assertThat(health.statusCode() + " " + health.body()).isEqualTo("429 warning");
    }

    @Test
    void listsTakeFilters() throws IOException {
        put("agent/service/register", "{'Name':'web','Port':80}");
        put("agent/service/register", "{'Name':'db','Port':5432}");

        assertThat(get("agent/services?filter=Port==80").fieldNames())
                .toIterable()
                .containsExactly("web");
        assertThat(send(port, "GET", "agent/services?filter=Port==", "").statusCode())
                .isEqualTo(400);
    }

    @Test
    void mistakesGetTheirStatuses() {
        reloadOutcome = Optional.of("a bad watch");
        Map.of(
                        "PUT agent/check/pass/none ",
                        404,
                        "PUT agent/service/register {'Port':1}",
                        400,
                        "PUT agent/check/register {'Name':'a','Args':['true'],'Interval':'1s'}",
                        400,
                        "PUT agent/service/register " + "x".repeat(600_000),
                        413,
                        "PUT agent/maintenance ",
                        400,
                        "GET agent/reload ",
                        405,
                        "PUT agent/reload ",
                        500,
                        "GET agent/connect/ca/roots ",
                        501)
                .forEach((request, status) -> {
                    String[] parts = request.split(" ", 3);
                    assertThat(send(port, parts[0], parts[1], parts[2]).statusCode())
                            .as(parts[1])
                            .isEqualTo(status);
                });
    }

    @Test
    void aWatchIsAnEntityThatReloadsLeaveAloneAndARestartResumes() throws Exception {
        WatchSpec watch = recording(new WatchTarget.Key("k"), "");
        put("kv/k", "one");
        watch(watch);
        String name = DeclareWatches.nameOf("edge", watch.hash());
        becomes(
                () -> Stream.ofNullable(cluster.view().watches().get(name))
                        .anyMatch(stored -> stored.deliveredIndex() > 0),
                true);

        long index = cluster.view().index();
        IntStream.range(0, 100).forEach(reload -> watch(watch));
        agent.close();
        startAgent();
        assertThat(cluster.view().index()).isEqualTo(index);
        put("kv/k", "two");
        becomes(this::values, List.of("one", "two"));

        agent.close();
        send(server.consulAddress(), "PUT", "kv/k", "three");
        startAgent();
        becomes(this::values, List.of("one", "two", "three"));

        watch();
        becomes(() -> cluster.view().watches().size(), 0);
    }

    @Test
    void aFailingHandlerShowsItsErrorAndItsAgentAndHarmsNoOther() throws Exception {
        watch(
                new WatchSpec(
                        new WatchTarget.AllNodes(),
                        new WatchSpec.Handler.Program(List.of("/bin/sh", "-c", "echo broken; exit 3")),
                        "",
                        ""),
                recording(new WatchTarget.Key("k"), ""));

        becomes(this::values, List.of(""));
        becomes(() -> send(server.httpAddress(), "GET", "watches", "").body().contains("exit status 3: broken"), true);
        assertThat(send(server.httpAddress(), "GET", "watches", "").body()).contains("\"Agent\":\"edge\"");
        String name = cluster.view().watches().firstKey();
        assertThat(send(server.httpAddress(), "PUT", "watch/" + name, "{'Type':'jobs'}")
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void changesMadeWhileTheServersAreAwayArriveLater() throws Exception {
        watch(recording(new WatchTarget.Key("k"), ""));
        becomes(this::values, List.of(""));
        InetSocketAddress rpc = server.rpcAddress();
        server.close();
        put("agent/service/register", "{'Name':'web'}");

        server = HttpServer.start(HttpSettings.at(ANY_PORT, rpc), cluster);

        becomes(() -> get("catalog/service/web").size(), 1);
        put("kv/k", "back");
        becomes(this::values, List.of("", "back"));
    }
}
