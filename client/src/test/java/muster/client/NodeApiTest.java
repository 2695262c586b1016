package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.hook;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Lifecycle;
import muster.protocol.spec.task.LogConfig;
import org.junit.jupiter.api.Test;

class NodeApiTest extends NodeFixture {
    private Answer fs(String verb, String id, String query) throws IOException {
        return get("/v1/client/fs/" + verb + "/" + id + "?" + query);
    }

    private Answer act(String verb, String id, String body) throws IOException {
        return ask("PUT", "/v1/client/allocation/" + id + "/" + verb, body);
    }

    private HttpURLConnection open(String target) throws IOException {
        return (HttpURLConnection) URI.create(
                        "http://127.0.0.1:" + agent.httpAddress().orElseThrow().getPort() + target)
                .toURL()
                .openConnection();
    }

    /** Asks on the agent's own port. */
    private Answer direct(String target) throws IOException {
        HttpURLConnection connection = open(target);
        int status = connection.getResponseCode();
        try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return new Answer(status, new String(body.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    private static boolean someThreadIsIn(String className) {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().endsWith(className));
    }

    private static BufferedReader lines(InputStream in) {
        return new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    }

    @Test
    void filesAreListedAndRead() throws IOException {
        String id = run(batch(task("mkdir local/sub; printf 0123456789 > 'local/ten digits'")), COMPLETE);
        String digits = "path=main/local/ten+digits";

        assertThat(fs("ls", id, "path=/").json().findValuesAsText("Name")).containsExactly("alloc", "main");
        assertThat(fs("ls", id, "path=main/local").json().findValuesAsText("IsDir"))
                .containsExactly("true", "false");
        assertThat(fs("stat", id, digits).json().get("Size").asInt()).isEqualTo(10);
        assertThat(fs("cat", id, digits).text()).isEqualTo("0123456789");
        assertThat(fs("readat", id, digits + "&offset=3&limit=4").text()).isEqualTo("3456");
        assertThat(fs("readat", id, digits + "&offset=7&limit=-1").text()).isEqualTo("789");
        assertThat(fs("stream", id, digits + "&origin=end&offset=3&follow=false")
                        .text())
                .isEqualTo("{\"Data\":\"Nzg5\",\"File\":\"main/local/ten digits\",\"Offset\":10}");
    }

    @Test
    void nothingOutsideTheAllocationAndNoSecretIsServed() throws IOException {
        Path outside = Files.writeString(home.resolve("outside"), "host-only");
        String id = run(
                service(task("ln -s " + outside + " local/out; echo hush > secrets/key; "
                        + "ln -s ../secrets/key local/key; mkfifo local/pipe; echo up; " + IDLE)),
                RUNNING);
        prints(id, "up");

        for (String path : List.of(
                "../../outside",
                "main/../../../outside",
                "main/local/out",
                "main/secrets/key",
                "main/local/key",
                ".muster/main/stdout.pump")) {
            assertThat(fs("cat", id, "path=" + path).status()).as(path).isEqualTo(403);
        }
        assertThat(fs("cat", id, "path=" + outside).status()).isEqualTo(404);
        assertThat(fs("cat", id, "path=main/local/pipe").status()).isEqualTo(400);
    }

    @Test
    void badRequestsAreToldWhy() throws IOException {
        String id = run(service(task(IDLE)), RUNNING);

        assertThat(fs("logs", id, "task=other&type=stdout"))
                .isEqualTo(new Answer(400, "unknown task name \"other\"; the allocation has main"));
        assertThat(fs("logs", id, "task=main&type=both"))
                .isEqualTo(new Answer(400, "parameter type must be stdout or stderr"));
        assertThat(fs("logs", id, "task=main&type=stdout&offset=-1").status()).isEqualTo(400);
        assertThat(fs("cat", id, "path=%00").status()).isEqualTo(400);
        assertThat(fs("ls", "absent", "").status()).isEqualTo(404);
        assertThat(act("signal", id, "{\"Signal\":\"SIGNOPE\"}"))
                .isEqualTo(new Answer(400, "unknown signal \"SIGNOPE\""));
        assertThat(act("restart", id, "{").status()).isEqualTo(400);
        assertThat(get("/v1/client/allocation/" + id + "/restart").status()).isEqualTo(405);
        assertThat(act("gc", id, "").status()).isEqualTo(409);
    }

    @Test
    void aFollowedLogDeliversLaterLinesAndEndsWhenItsReaderLeaves() throws IOException {
        String id = run(service(task("echo early; " + awaiting("go") + "; echo late; " + IDLE)), RUNNING);

        try (FakeServer.Relayed reply =
                server.call("GET", "/v1/client/fs/logs/" + id + "?task=main&type=stdout&follow=true&plain=true", "")) {
            BufferedReader log = lines(reply.body());
            assertThat(log.readLine()).isEqualTo("early");
            touch(id, "go");
            assertThat(log.readLine()).isEqualTo("late");
        }

        eventually(() -> assertThat(someThreadIsIn("LogRoute")).isFalse());
    }

    @Test
    void aFollowerGetsEveryLineAcrossRotations() throws IOException {
        TaskSpec task = task("echo 0; " + awaiting("go") + "; seq 500000; " + IDLE);
        String id = run(service(task.with(TaskSpec::logConfig, new LogConfig(5, 1, false))), RUNNING);

        try (FakeServer.Relayed reply =
                server.call("GET", "/v1/client/fs/logs/" + id + "?task=main&type=stdout&follow=true&plain=true", "")) {
            BufferedReader log = lines(reply.body());
            assertThat(log.readLine()).isEqualTo("0");
            touch(id, "go");
            assertThat(log.lines().limit(500_000).mapToInt(Integer::parseInt).toArray())
                    .isEqualTo(IntStream.rangeClosed(1, 500_000).toArray());
        }
    }

    @Test
    void aFollowedFileEndsWhenAnotherTakesItsName() throws IOException {
        String script = "echo first >app.log; echo up; %s; echo last >>app.log; echo other >new; mv new app.log; %s";
        String id = place(service(task(script.formatted(awaiting("go"), IDLE))));
        prints(id, "up");

        try (FakeServer.Relayed reply =
                server.call("GET", "/v1/client/fs/stream/" + id + "?path=main/app.log&plain=true", "")) {
            BufferedReader file = lines(reply.body());
            assertThat(file.readLine()).isEqualTo("first");
            touch(id, "go");
            assertThat(file.lines()).containsExactly("last");
        }
    }

    @Test
    void signalAndRestartActOnOneTask() throws IOException {
        String script = "trap 'echo hangup' HUP; echo up; " + IDLE;
        String id = run(service(task(script), task("other", script)), RUNNING);
        prints(id, "up");
        eventually(() -> assertThat(act("signal", id, "{\"Task\":\"main\",\"Signal\":\"SIGHUP\"}")
                        .status())
                .isEqualTo(200));
        prints(id, "hangup");

        act("restart", id, "{\"TaskName\":\"main\"}");

        prints(id, "up\nhangup\nup\n");
        eventually(() -> assertThat(state(id, "main").restarts()).isEqualTo(1));
        assertThat(story(id, "other")).containsExactly("Received", "Task Setup", "Started");
    }

    @Test
    void restartingAllTasksRunsTheHooksAgainInOrder() throws IOException {
        String note = "echo $NOMAD_TASK_NAME >> $NOMAD_ALLOC_DIR/order; ";
        String id = place(service(
                hook("before", Lifecycle.Hook.PRESTART, false, "sleep 0.1; " + note), task(note + "echo up; " + IDLE)));
        prints(id, "up");
        eventually(() -> assertThat(story(id, "main")).contains("Started"));

        act("restart", id, "{\"AllTasks\":true}");

        eventually(() -> assertThat(file(id, "alloc/order")).hasContent("before\nmain\nbefore\nmain"));
    }

    @Test
    void statsDescribeTheHostAndTheTasks() throws IOException {
        String id = run(service(task(IDLE)), RUNNING);

        eventually(() -> assertThat(get("/v1/client/allocation/" + id + "/stats")
                        .json()
                        .at("/Tasks/main/ResourceUsage/MemoryStats/RSS")
                        .asLong())
                .isPositive());
        JsonNode host = get("/v1/client/stats").json();
        assertThat(host.at("/Memory/Used").asLong())
                .isBetween(1L, host.at("/Memory/Total").asLong());
        assertThat(host.at("/CPU/0/CPU").asText()).isEqualTo("cpu0");
    }

    @Test
    void anEndedAllocationLeavesNoSeriesAndCanBeCollected() throws IOException {
        String id = run(service(task(IDLE)), RUNNING);
        assertThat(direct("/v1/metrics?format=prometheus").text())
                .contains("nomad_client_allocs_memory_rss{alloc_id=\"" + id);
        assertThat(direct("/v1/metrics").json().findValuesAsText("Name")).contains("nomad.client.allocations.running");

        stop(id);
        reaches(id, COMPLETE);

        assertThat(direct("/v1/metrics?format=prometheus").text()).doesNotContain(id);
        eventually(
                () -> assertThat(direct("/v1/client/allocation/" + id + "/gc").status())
                        .isEqualTo(200));
        assertThat(file(id, "")).doesNotExist();
    }

    @Test
    void theAgentsPortAnswersForItselfAndForwardsTheRest() throws IOException {
        eventually(() -> assertThat(direct("/v1/agent/health").text())
                .isEqualTo("{\"client\":{\"ok\":true,\"message\":\"ok\"}}"));
        assertThat(direct("/v1/agent/self").json().at("/stats/client/node_id").asText())
                .isEqualTo(nodeId);
        assertThat(direct("/v1/client/stats?node_id=" + nodeId).status()).isEqualTo(200);
        assertThat(direct("/v1/client/stats?node_id=another").status()).isEqualTo(202);

        HttpURLConnection write = open("/v1/job/a%2Fb?endless");
        write.setRequestMethod("PUT");
        write.setRequestProperty("X-Nomad-Token", "token");
        write.setDoOutput(true);
        write.getOutputStream().write("body".getBytes(StandardCharsets.UTF_8));

        assertThat(write.getHeaderField("X-Nomad-Index")).isEqualTo("42");
        assertThat(lines(write.getInputStream()).readLine()).isEqualTo("PUT /v1/job/a%2Fb?endless token body");
    }

    @Test
    void aForwardedRequestEndsWhenItsCallerHangsUp() throws IOException {
        try (Socket caller = new Socket(
                InetAddress.getLoopbackAddress(),
                agent.httpAddress().orElseThrow().getPort())) {
            caller.getOutputStream()
                    .write("GET /v1/jobs?endless HTTP/1.1\r\nHost: node\r\n\r\n".getBytes(StandardCharsets.UTF_8));
            assertThat(lines(caller.getInputStream()).readLine()).contains("202");
            assertThat(someThreadIsIn("Forwarder")).isTrue();
        }

        eventually(() -> assertThat(someThreadIsIn("Forwarder")).isFalse());
    }

    @Test
    void withNoServerTheAgentsPortSaysSo() throws IOException {
        server.close();

        assertThat(direct("/v1/jobs")).extracting(Answer::status).isEqualTo(503);
        eventually(() -> assertThat(direct("/v1/agent/health").status()).isEqualTo(500));
    }
}
