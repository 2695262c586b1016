package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.cli.FakeAgent;
import muster.cli.api.Json;
import muster.cli.config.AgentConfig;
import muster.cli.config.ClientConfig;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.diagnosis.ProcessDiagnostics;
import muster.client.ClientAgent;
import muster.hcl.source.Source;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.acl.AclSettings;
import muster.protocol.agent.Diagnostics;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real client and its tasks, under a real server with ACLs on. The client's own configuration says nothing of them. */
abstract class GuardedNode {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    static final String ROOT = "00000000-0000-4000-8000-000000000001";
    static final String IDLE = "while :; do sleep 0.05; done";

    @TempDir
    Path home;

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    final MemoryCluster cluster = new MemoryCluster();
    HttpServer server;
    ClientAgent client;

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

    void startClient() throws Exception {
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

    static void eventually(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plusSeconds(60);
        while (!condition.call()) {
            assertThat(Instant.now()).as("the condition never held").isBefore(deadline);
            Thread.sleep(10);
        }
    }

    String muster(String input, String words) {
        FakeAgent.Ran ran = shell.withInput(input).run(words.split(" ", -1));
        assertThat(ran.code()).as(ran.err()).isZero();
        return ran.out();
    }

    JsonNode token(String capabilities) {
        String name = "p" + cluster.view().index();
        muster(
                "namespace \"default\" { capabilities = [%s] }".formatted(capabilities.replace('\'', '"')),
                "acl policy apply " + name + " -");
        return Json.parse(muster("", "acl token create -json -policy=" + name), "the token");
    }

    String secret(String capabilities) {
        return token(capabilities).get("SecretID").asText();
    }

    /** Returns once the script has run. */
    String run(String script, String blocks) throws Exception {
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

    Path file(String id, String path) {
        return home.resolve("alloc").resolve(id).resolve(path);
    }

    String output(String id) throws IOException {
        return Files.readString(file(id, "alloc/logs/main.stdout.0"));
    }

    static HttpRequest.Builder request(InetSocketAddress to, String secret, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.getPort() + path))
                .header("X-Nomad-Token", secret)
                .timeout(Duration.ofSeconds(60));
    }

    static HttpResponse<String> get(InetSocketAddress to, String secret, String path) {
        return HTTP.sendAsync(request(to, secret, path).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    List<InetSocketAddress> bothAgents() {
        return List.of(server.httpAddress(), client.httpAddress().orElseThrow());
    }
}
