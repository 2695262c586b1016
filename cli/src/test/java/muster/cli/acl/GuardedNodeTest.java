package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.FakeAgent;
import muster.cli.config.LogLevel;
import muster.cli.process.LogLines;
import muster.cli.process.Logging;
import muster.protocol.acl.SigningKey;
import muster.protocol.rpc.Rpc;
import org.junit.jupiter.api.Test;

/** Who may reach into a node and its tasks. */
class GuardedNodeTest extends GuardedNode {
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
}
