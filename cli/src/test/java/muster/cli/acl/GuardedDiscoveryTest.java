package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import muster.cli.FakeAgent;
import muster.cli.api.Json;
import muster.client.discovery.DiscoveryAgent;
import muster.client.discovery.DiscoverySettings;
import muster.client.discovery.definition.Definitions;
import muster.client.discovery.definition.WatchSpec;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.acl.AclSettings;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.Resolve;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.SampleNodes;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SignIdentity;
import muster.protocol.rpc.WireJson;
import muster.protocol.spec.SampleJobs;
import muster.protocol.tls.Tls;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.pcollections.TreePMap;

/** The side of an agent that stands in for Consul's, under a real server with ACLs on. */
class GuardedDiscoveryTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String ROOT = "00000000-0000-4000-8000-000000000001";

    @TempDir
    Path home;

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    private final MemoryCluster cluster = new MemoryCluster();
    private HttpServer server;
    private DiscoveryAgent agent;
    private InetSocketAddress port;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.start(
                HttpSettings.at(ANY_PORT, ANY_PORT).withConsul(ANY_PORT).withAcl(AclSettings.ON),
                cluster,
                call -> agent.api().serve(call));
        shell.withVariable("NOMAD_ADDR", "127.0.0.1:" + server.httpAddress().getPort())
                .withVariable("NOMAD_TOKEN", ROOT);
        shell.withInput(ROOT).run("acl", "bootstrap", "-");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = new InetSocketAddress(InetAddress.getLoopbackAddress(), free.getLocalPort());
        }
        agent = DiscoveryAgent.start(settings(), null, () -> CompletableFuture.completedFuture(Optional.empty()));
        agent.connect();
    }

    private DiscoverySettings settings(WatchSpec... watches) {
        return new DiscoverySettings(
                "edge",
                "0.1.0",
                "dc1",
                "127.0.0.1",
                TreePMap.empty(),
                false,
                home.resolve("state"),
                List.of("127.0.0.1:" + server.rpcAddress().getPort()),
                port,
                null,
                new Definitions(List.of(), List.of(), List.of(watches)),
                Tls.OFF,
                true,
                "");
    }

    @AfterEach
    void stop() {
        agent.close();
        server.close();
    }

    private String token(String rules) {
        String name = "p" + cluster.view().index();
        assertThat(shell.withInput(rules.replace('\'', '"'))
                        .run("acl", "policy", "apply", name, "-")
                        .err())
                .isEmpty();
        return Json.parse(
                        shell.run("acl", "token", "create", "-json", "-policy=" + name)
                                .out(),
                        "the token")
                .get("SecretID")
                .asText();
    }

    private static HttpResponse<String> send(
            InetSocketAddress to, String method, String path, String body, String... headers) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.getPort() + path))
                .headers(headers)
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .timeout(Duration.ofSeconds(60))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    private static int put(InetSocketAddress to, String secret, String path, String body) {
        return send(to, "PUT", "/v1/" + path, body, "X-Consul-Token", secret).statusCode();
    }

    private static HttpResponse<String> get(InetSocketAddress to, String secret, String path) {
        return send(to, "GET", "/v1/" + path, "", "X-Consul-Token", secret);
    }

    private <Q extends Record> HttpResponse<String> call(String node, String secret, Rpc<Q, ?> rpc, Q request) {
        String body = new String(WireJson.PLAIN.write(request), StandardCharsets.UTF_8);
        return send(server.rpcAddress(), "POST", rpc.path(), body, Rpc.NODE_HEADER, node, Rpc.SECRET_HEADER, secret);
    }

    @Test
    void anAgentsServicesAreGuardedAtItsOwnPortAndAtAServers() {
        String web = token("service 'web' { policy = 'write' }");
        assertThat(put(port, ROOT, "agent/service/register", "{'Name': 'db', 'Check': {'TTL': '1h'}}"))
                .isEqualTo(200);

        for (InetSocketAddress to : List.of(port, server.consulAddress())) {
            assertThat(put(to, web, "agent/service/register", "{'Name': 'web'}"))
                    .isEqualTo(200);
            assertThat(get(to, web, "agent/services").body())
                    .contains("\"web\"")
                    .doesNotContain("\"db\"");
            assertThat(List.of(
                            put(to, web, "agent/service/register", "{'Name': 'web', 'ID': 'db'}"),
                            put(to, web, "agent/service/deregister/db", ""),
                            put(to, web, "agent/check/pass/service:db", ""),
                            put(to, web, "agent/maintenance?enable=true", ""),
                            put(to, web, "agent/reload", ""),
                            put(to, web, "kv/a", ""),
                            get(to, web, "agent/self").statusCode(),
                            get(to, "", "agent/services").statusCode()))
                    .containsOnly(403);
        }
        assertThat(shell.run("reload", "-consul-address=127.0.0.1:" + port.getPort())
                        .out())
                .contains("Reloaded");
    }

    @Test
    void aConfiguredWatchReadsWithItsOwnToken() throws Exception {
        List.of("app/open", "app/secret").forEach(key -> put(port, ROOT, "kv/" + key, "v"));
        Function<String, WatchSpec.Handler> into = file -> new WatchSpec.Handler.Program(
                List.of("/bin/sh", "-c", "cat > %1$s.new; mv %1$s.new %1$s".formatted(home.resolve(file))));
        agent.reload(settings(
                new WatchSpec(new WatchTarget.Key("app/open"), into.apply("anonymous"), "", ""),
                new WatchSpec(
                        new WatchTarget.KeyPrefix("app/"),
                        into.apply("limited"),
                        "",
                        token("key 'app/open' { policy = 'read' }"))));

        Instant deadline = Instant.now().plusSeconds(60);
        while (!Files.exists(home.resolve("limited")) && Instant.now().isBefore(deadline)) {
            Thread.sleep(10);
        }
        assertThat(home.resolve("limited")).content().contains("app/open").doesNotContain("app/secret");
        assertThat(home.resolve("anonymous")).doesNotExist();
    }

    @Test
    void aNodeActsOnlyAsItselfAndNamesResolveOnlyForTheirReaders() {
        NodeInfo one = SampleNodes.node("one");
        NodeInfo other = SampleNodes.node("other");
        assertThat(call(one.id(), "first", Rpc.REGISTER, new Register(one)).statusCode())
                .isEqualTo(200);
        assertThat(call(other.id(), "second", Rpc.REGISTER, new Register(other)).statusCode())
                .isEqualTo(200);
        cluster.register(SampleJobs.service("web", 1));
        SignIdentity identity = new SignIdentity(
                cluster.place(new JobId("default", "web"), one.id(), 0).id(), SampleJobs.TASK, "default");

        assertThat(call(one.id(), "first", Rpc.SIGN, identity).statusCode()).isEqualTo(200);
        assertThat(List.of(
                        call(one.id(), "second", Rpc.REGISTER, new Register(one)),
                        call(other.id(), "second", Rpc.REGISTER, new Register(one)),
                        call(one.id(), "second", Rpc.HEARTBEAT, new Heartbeat()),
                        call(other.id(), "second", Rpc.SIGN, identity),
                        call(other.id(), "second", AgentRpc.DECLARE, new DeclareWatches(one.name(), List.of()))))
                .extracting(HttpResponse::statusCode)
                .containsOnly(403);

        put(port, ROOT, "catalog/register", "{'Node': 'far', 'Address': '127.0.0.9', 'Service': {'Service': 'db'}}");
        Resolve db = new Resolve(Resolve.Kind.SERVICE, "db", "");
        assertThat(call(one.id(), "first", AgentRpc.RESOLVE, db).body()).doesNotContain("127.0.0.9");
        assertThat(call(one.id(), "first", AgentRpc.RESOLVE, db.with(token("service 'db' { policy = 'read' }")))
                        .body())
                .contains("127.0.0.9");
    }
}
