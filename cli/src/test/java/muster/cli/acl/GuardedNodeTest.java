package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.RSAPublicKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.FakeAgent;
import muster.cli.api.Json;
import muster.cli.config.AgentConfig;
import muster.cli.config.ClientConfig;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.config.LogLevel;
import muster.cli.diagnosis.ProcessDiagnostics;
import muster.cli.process.LogLines;
import muster.cli.process.Logging;
import muster.client.ClientAgent;
import muster.hcl.source.Source;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.acl.AclSettings;
import muster.protocol.acl.SigningKey;
import muster.protocol.agent.Diagnostics;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.rpc.Rpc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real client and its tasks, under a real server with ACLs on. The client's own configuration says nothing of them. */
class GuardedNodeTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String ROOT = "00000000-0000-4000-8000-000000000001";
    private static final String IDLE = "while :; do sleep 0.05; done";

    @TempDir
    Path home;

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    private final MemoryCluster cluster = new MemoryCluster();
    private HttpServer server;
    private ClientAgent client;

    @BeforeEach
    void start() throws Exception {
        server = HttpServer.start(
                HttpSettings.at(ANY_PORT, ANY_PORT).withAcl(AclSettings.ON),
                cluster,
                call -> new CompletableFuture<>(),
                diagnostics());
        shell.withVariable("NOMAD_ADDR", "127.0.0.1:" + server.httpAddress().getPort())
                .withVariable("NOMAD_TOKEN", ROOT);
        muster(ROOT, "acl bootstrap -");
        startClient();
    }

    private static Diagnostics diagnostics() {
        return new ProcessDiagnostics(() -> new Diagnostics.Facts("WARN", ".", false, null), () -> true);
    }

    private void startClient() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Source text = Source.of(
                "client.hcl", """
                data_dir = "%s"
                ports { http = %d }
                client {
                  options = { "driver.allowlist" = "raw_exec" }
                  enabled = true
                  servers = ["127.0.0.1:%d"]
                  network_interface = "lo"
                }
                plugin "raw_exec" {
                  config { enabled = true }
                }
                """.formatted(home, port, server.rpcAddress().getPort()));
        AgentConfig config = AgentConfig.of(
                ConfigReader.read(Configuration.EMPTY, List.of(text)).configuration(), List.of());
        client = ClientAgent.start(ClientConfig.settings(config, home), diagnostics());
        client.registered().get(60, TimeUnit.SECONDS);
        eventually(() -> client.forDiscovery().aclEnabled().getAsBoolean());
    }

    @AfterEach
    void stop() {
        client.stopTasks();
        client.close();
        server.close();
    }

    private static void eventually(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plusSeconds(60);
        while (!condition.call()) {
            assertThat(Instant.now()).as("the condition never held").isBefore(deadline);
            Thread.sleep(10);
        }
    }

    private String muster(String input, String words) {
        FakeAgent.Ran ran = shell.withInput(input).run(words.split(" ", -1));
        assertThat(ran.code()).as(ran.err()).isZero();
        return ran.out();
    }

    private JsonNode token(String capabilities) {
        String name = "p" + cluster.view().index();
        muster(
                "namespace \"default\" { capabilities = [%s] }".formatted(capabilities.replace('\'', '"')),
                "acl policy apply " + name + " -");
        return Json.parse(muster("", "acl token create -json -policy=" + name), "the token");
    }

    private String secret(String capabilities) {
        return token(capabilities).get("SecretID").asText();
    }

    /** Returns once the script has run. */
    private String run(String script, String blocks) throws Exception {
        muster("""
                job "web" {
                  group "app" {
                    task "main" {
                      driver = "raw_exec"
                      config {
                        command = "/bin/sh"
                        args = ["-c", "%s; echo up; %s"]
                      }
                      %s
                    }
                  }
                }""".formatted(script, IDLE, blocks), "job run -detach -");
        String id =
                cluster.place(new JobId("default", "web"), client.nodeId(), 0).id();
        eventually(() -> cluster.view().allocation(id).clientStatus() == ClientStatus.RUNNING
                && output(id).contains("up\n"));
        return id;
    }

    private Path file(String id, String path) {
        return home.resolve("alloc").resolve(id).resolve(path);
    }

    private String output(String id) throws IOException {
        return Files.readString(file(id, "alloc/logs/main.stdout.0"));
    }

    private static HttpRequest.Builder request(InetSocketAddress to, String secret, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.getPort() + path))
                .header("X-Nomad-Token", secret)
                .timeout(Duration.ofSeconds(60));
    }

    private static HttpResponse<String> get(InetSocketAddress to, String secret, String path) {
        return HTTP.sendAsync(request(to, secret, path).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private List<InetSocketAddress> bothAgents() {
        return List.of(server.httpAddress(), client.httpAddress().orElseThrow());
    }

    private SocketChannel dialSocket(String id, String secret, String path) throws IOException {
        // The socket's own path may be too long to dial.
        Path link = home.resolve("s");
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, file(id, "main/secrets/api.sock"));
        SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(link));
        socket.write(StandardCharsets.UTF_8.encode(
                "GET %s HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n".formatted(path, secret)));
        return socket;
    }

    private String askSocket(String id, String secret, String path) throws IOException {
        try (SocketChannel socket = dialSocket(id, secret, path)) {
            return new String(Channels.newInputStream(socket).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static JsonNode claims(String token) {
        return Json.parse(
                new String(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]), StandardCharsets.UTF_8), "claims");
    }

    private boolean isSignedByAPublishedKey(String token) throws Exception {
        JsonNode key = Json.parse(
                        get(server.httpAddress(), "", "/.well-known/jwks.json").body(), "keys")
                .get("keys")
                .get(0);
        Function<String, BigInteger> number = name ->
                new BigInteger(1, Base64.getUrlDecoder().decode(key.get(name).asText()));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(KeyFactory.getInstance("RSA")
                .generatePublic(new RSAPublicKeySpec(number.apply("n"), number.apply("e"))));
        signature.update(token.substring(0, token.lastIndexOf('.')).getBytes(StandardCharsets.US_ASCII));
        return signature.verify(Base64.getUrlDecoder().decode(token.substring(token.lastIndexOf('.') + 1)));
    }

    @Test
    void theClientJudgesItsOwnRoutesAsAServerDoes() throws Exception {
        String id = run("true", "");
        String logs = "/v1/client/fs/logs/" + id + "?task=main&type=stdout&plain=true";
        String reader = secret("'read-job', 'read-logs'");
        List<String> others = Stream.concat(
                        Stream.of(
                                        "fs/ls/%s",
                                        "fs/cat/%s?path=alloc",
                                        "fs/stat/%s",
                                        "fs/readat/%s",
                                        "fs/stream/%s",
                                        "allocation/%s/gc",
                                        "allocation/%s/restart",
                                        "allocation/%s/signal")
                                .map(path -> "/v1/client/" + path.formatted(id)),
                        Stream.of(
                                "/v1/client/stats",
                                "/v1/client/gc",
                                "/v1/client/metadata",
                                "/v1/agent/self",
                                "/v1/agent/servers",
                                "/v1/agent/host",
                                "/v1/agent/monitor",
                                "/v1/agent/pprof/goroutine"))
                .toList();

        for (InetSocketAddress agent : bothAgents()) {
            assertThat(get(agent, reader, logs).body()).isEqualTo("up\n");
            assertThat(get(agent, "", logs).statusCode()).isEqualTo(403);
            assertThat(others).allMatch(path -> get(agent, reader, path).statusCode() == 403);
            assertThat(get(agent, "", "/v1/agent/health").statusCode()).isEqualTo(200);
        }
        HttpRequest relayed = request(client.httpAddress().orElseThrow(), "", Rpc.IDENTIFY.path())
                .POST(HttpRequest.BodyPublishers.ofString("{\"secret\": \"\"}"))
                .build();
        assertThat(HTTP.send(relayed, HttpResponse.BodyHandlers.ofString()).statusCode())
                .as("an agent's own call")
                .isEqualTo(403);
    }

    @Test
    void execNeedsItsRightsIsRecordedAndEndsWithItsTokenAsFollowedLogsDo() throws Exception {
        String id = run("true", "");
        assertThat(shell.run("alloc", "exec", "-token=" + secret("'read-job', 'alloc-exec'"), id, "true")
                        .err())
                .contains("Permission denied");
        JsonNode token = token("'read-job', 'read-logs', 'alloc-exec', 'alloc-node-exec'");
        String secret = token.get("SecretID").asText();
        String accessor = token.get("AccessorID").asText();
        List<InputStream> followed = new ArrayList<>();
        for (InetSocketAddress agent : bothAgents()) {
            HttpRequest follow = request(
                            agent, secret, "/v1/client/fs/logs/" + id + "?task=main&type=stdout&plain=true&follow=true")
                    .build();
            followed.add(
                    HTTP.send(follow, HttpResponse.BodyHandlers.ofInputStream()).body());
        }
        CompletableFuture<FakeAgent.Ran> session = CompletableFuture.supplyAsync(
                () -> shell.run(
                        "alloc",
                        "exec",
                        "-i=false",
                        "-token=" + secret,
                        id,
                        "/bin/sh",
                        "-c",
                        "touch ../alloc/in; " + IDLE),
                work -> new Thread(work).start());
        eventually(() -> session.isDone() || Files.exists(file(id, "alloc/in")));
        assertThat(session).isNotDone();

        muster("", "acl token delete " + accessor);

        assertThat(session.get(60, TimeUnit.SECONDS).err()).contains("Permission denied");
        for (InputStream log : followed) {
            try (log) {
                assertThat(log).hasContent("up\n");
            }
        }
        assertThat(get(server.httpAddress(), ROOT, "/v1/audit/events?type=ExecSessionStarted")
                        .body())
                .containsOnlyOnce(accessor)
                .contains("/bin/sh");
    }

    @Test
    void aTaskReadsWhatIsItsOwnForAsLongAsItRuns() throws Exception {
        muster("", "var put nomad/jobs/web password=ours");
        muster("", "var put nomad/jobs/other password=theirs");
        String id = run("echo $NOMAD_TOKEN $NOMAD_UNIX_ADDR; cat local/password", """
                identity {
                  env = true
                  file = true
                }
                template {
                  data = "{{ with nomadVar \\"nomad/jobs/web\\" }}{{ .password }}{{ end }}"
                  destination = "local/password"
                }""");
        String identity = Files.readString(file(id, "main/secrets/nomad_token"));

        assertThat(output(id))
                .contains(
                        identity, "unix://" + file(id, "main/secrets/api.sock").toRealPath(), "ours");
        assertThat(isSignedByAPublishedKey(identity)).isTrue();
        assertThat(claims(identity).get("sub").asText()).isEqualTo("global:default:web:app:main:default");
        assertThat(claims(identity).get("nomad_allocation_id").asText()).isEqualTo(id);
        assertThat(askSocket(id, identity, "/v1/var/nomad/jobs/web")).contains(" 200 ", "ours");
        assertThat(askSocket(id, identity, "/v1/var/nomad/jobs/other")).contains(" 403 ");
        assertThat(askSocket(id, "", "/v1/agent/health")).contains(" 401 ");
        assertThat(askSocket(id, identity + "x", "/v1/agent/health")).contains(" 403 ");

        assertThat(askSocket(id, identity, "/v1/nodes")).contains(" 403 ");
        muster("node { policy = \"read\" }", "acl policy apply -job=web nodes -");
        client.close();
        startClient();
        eventually(() -> answers(id, identity));
        assertThat(file(id, "main/secrets/nomad_token")).hasContent(identity);

        SocketChannel abandoned = dialSocket(id, identity, "/v1/var/nomad/jobs/web?index=9999");
        try (abandoned) {
            eventually(() -> parked() == 1);
        }
        eventually(() -> parked() == 0);

        cluster.must(new AllocationCommand.ApplyPlan(
                client.nodeId(), List.of(new AllocationEvent.AllocationStopped(id, "done", null))));
        eventually(() ->
                get(server.httpAddress(), identity, "/v1/var/nomad/jobs/web").statusCode() == 403);
    }

    @Test
    void noSecretReachesTheLogTheAuditOutputOrADebugBundle() throws Exception {
        Path folder = home.resolve("debug");
        String password = "hunter2-of-a-variable";
        List<String> secrets = new ArrayList<>(List.of(ROOT, password));
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        Runnable untap = Logging.tap(log, LogLevel.TRACE);
        try {
            muster("", "var put nomad/jobs/web password=" + password);
            String id = run("true", """
                    identity { file = true }
                    template {
                      data = "PASSWORD={{ with nomadVar \\"nomad/jobs/web\\" }}{{ .password }}{{ end }}"
                      destination = "secrets/env"
                      env = true
                    }""");
            String reader = secret("'read-job'");
            String identity = Files.readString(file(id, "main/secrets/nomad_token"));
            secrets.addAll(List.of(reader, identity));
            for (InetSocketAddress agent : bothAgents()) {
                assertThat(get(agent, identity, "/v1/var/nomad/jobs/web").body())
                        .contains(password);
                assertThat(get(agent, reader, "/v1/client/stats").statusCode()).isEqualTo(403);
                assertThat(get(agent, reader, "/v1/acl/token/self").body()).contains(reader);
            }
            assertThat(muster("", "alloc exec -i=false " + id + " env")).contains(password);
            FakeAgent.Ran debug =
                    shell.run("operator", "debug", "-duration=1s", "-log-level=trace", "-output=" + folder);
            assertThat(debug.err()).doesNotContain("server/", "client/");
            assertThat(debug.out()).contains("2 agents");
        } finally {
            untap.run();
        }
        for (SigningKey key : cluster.view().access().signingKeys().values()) {
            secrets.add(key.privateKey().toBase64());
        }
        LogLines lines = new LogLines(false, false);

        assertThat(secrets).hasSize(5);
        assertThat(List.copyOf(log.list).stream().map(lines::doLayout).collect(Collectors.joining()))
                .contains("/v1/acl/token/self")
                .doesNotContain(secrets);
        assertThat(get(server.httpAddress(), ROOT, "/v1/audit/events").body())
                .contains("nomad/jobs/web", "ExecSessionStarted", "[redacted]")
                .doesNotContain(secrets);
        try (Stream<Path> bundle = Files.walk(folder)) {
            for (Path file : bundle.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .as(file.toString())
                        .doesNotContain(secrets);
            }
        }
    }

    private boolean answers(String id, String identity) {
        try {
            return askSocket(id, identity, "/v1/nodes").contains(" 200 ");
        } catch (IOException notListeningYet) {
            return false;
        }
    }

    private int parked() {
        return Json.parse(get(server.httpAddress(), "", "/v1/metrics").body(), "metrics")
                .get("Gauges")
                .valueStream()
                .filter(gauge -> gauge.get("Name").asText().equals("nomad.http.parked"))
                .mapToInt(gauge -> gauge.get("Value").asInt())
                .sum();
    }

    @Test
    void anIdentityForOthersIsRenewedAndOpensNothingHere() throws Exception {
        String id = run("trap 'echo renewed' WINCH", """
                identity {
                  name = "store"
                  aud = ["store.example"]
                  ttl = "4s"
                  file = true
                  change_mode = "signal"
                  change_signal = "SIGWINCH"
                }""");
        Path file = file(id, "main/secrets/nomad_store.jwt");
        String first = Files.readString(file);

        assertThat(claims(first).get("aud").asText()).isEqualTo("store.example");
        assertThat(get(server.httpAddress(), first, "/v1/services").statusCode())
                .isEqualTo(403);
        eventually(
                () -> output(id).contains("renewed") && !Files.readString(file).equals(first));
        assertThat(claims(Files.readString(file)).get("exp").asLong())
                .isGreaterThan(claims(first).get("exp").asLong());
    }
}
