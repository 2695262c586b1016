package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Action;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

/** The caller is the JDK's websocket client, so that a misreading of the protocol is not made at both ends. */
class ExecTest extends NodeFixture {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static final class Caller implements WebSocket.Listener {
        private final StringBuilder out = new StringBuilder();
        private final StringBuilder err = new StringBuilder();
        final CompletableFuture<String> farewell = new CompletableFuture<String>().orTimeout(60, TimeUnit.SECONDS);
        final StringBuilder message = new StringBuilder();
        volatile String last = "";
        WebSocket socket;

        @Override
        public synchronized CompletionStage<?> onText(WebSocket from, CharSequence text, boolean whole) {
            message.append(text);
            if (whole) {
                last = message.toString();
                message.setLength(0);
                try {
                    JsonNode json = JSON.readTree(last);
                    out.append(decoded(json.at("/stdout/data")));
                    err.append(decoded(json.at("/stderr/data")));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            from.request(1);
            return null;
        }

        private static String decoded(JsonNode data) {
            return new String(Base64.getDecoder().decode(data.asText("")), StandardCharsets.UTF_8);
        }

        @Override
        public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
            farewell.complete((code + " " + reason).strip());
            return null;
        }

        synchronized String out() {
            return out.toString();
        }

        synchronized String err() {
            return err.toString();
        }

        Caller send(String json) {
            socket.sendText(json.replace('\'', '"'), true).join();
            return this;
        }

        Caller type(String text) {
            return send("{'stdin':{'data':'%s'}}"
                    .formatted(Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8))));
        }

        String result() {
            assertThat(farewell.join()).isEqualTo("1000");
            return last.replace('"', '\'');
        }
    }

    private Caller dial(WebSocket.Builder builder, String target) {
        Caller caller = new Caller();
        URI uri =
                URI.create("ws://127.0.0.1:" + agent.httpAddress().orElseThrow().getPort() + target);
        caller.socket = builder.buildAsync(uri, caller).join();
        return caller;
    }

    private Caller dial(String target) {
        return dial(HTTP.newWebSocketBuilder(), target);
    }

    private static String exec(String id, String script) throws IOException {
        String command = JSON.writeValueAsString(List.of("/bin/sh", "-c", script));
        return "/v1/client/allocation/%s/exec?task=main&command=%s"
                .formatted(id, URLEncoder.encode(command, StandardCharsets.UTF_8));
    }

    private String idle() {
        return run(service(task(IDLE).with(TaskSpec::env, TreePMap.singleton("COLOUR", "teal"))), RUNNING);
    }

    @Test
    void aCommandHasTheTasksVariablesAndEndsWithoutWaitingForItsInput() throws IOException {
        String id = idle();

        Caller failing = dial(exec(id, "echo $COLOUR; echo noise >&2; exit 42"));

        assertThat(failing.result()).isEqualTo("{'exited':true,'result':{'exit_code':42}}");
        assertThat(failing.out() + "|" + failing.err()).isEqualTo("teal\n|noise\n");
        assertThat(dial(exec(id, "true")).result()).isEqualTo("{'exited':true,'result':{}}");
    }

    @Test
    void moreThanAnyBufferHoldsPassesBothWaysWhole() throws IOException {
        String text = "0123456789é".repeat(100_000);

        Caller caller =
                dial(exec(idle(), "cat")).send("{}").type(text).type(text).send("{'stdin':{'close':true}}");

        assertThat(caller.result()).contains("'exited':true");
        assertThat(caller.out().equals(text + text)).isTrue();
    }

    @Test
    void aTerminalTakesTheCallersSizeAndKeys() throws IOException {
        String script = "until [ \"$(stty size)\" = '33 111' ]; do sleep 0.02; done; echo sized; read code; exit $code";
        Caller caller = dial(exec(idle(), script) + "&tty=true&ws_handshake=true")
                .send("{'version':1,'auth_token':''}")
                .send("{'tty_size':{'height':33,'width':111}}");

        eventually(() -> assertThat(caller.out()).contains("sized\r\n"));

        assertThat(caller.type("17\r").result()).contains("'exit_code':17");
    }

    @Test
    void aCommandEndsWithItsCallerOrItsTask() throws IOException {
        String id = idle();
        Caller leaving = dial(exec(id, "echo $$; exec sleep 600"));
        Caller staying = dial(exec(id, "echo up; exec sleep 600"));
        eventually(() -> assertThat(List.of(leaving.out(), staying.out())).allMatch(out -> out.indexOf("\n") > 0));

        leaving.socket.abort();
        eventually(
                () -> assertThat(alive(Integer.parseInt(leaving.out().strip()))).isFalse());
        stop(id);

        assertThat(staying.result()).contains("'exit_code':137");
    }

    @Test
    void aRefusalIsTheReasonOfTheFarewell() throws IOException {
        String id = idle();
        String ended = run(batch(task("true")), COMPLETE);
        String bare = "/v1/client/allocation/" + id + "/exec?task=main&command=";

        assertThat(dial(exec(ended, "true")).farewell.join()).isEqualTo("1008 task \"main\" is not running");
        assertThat(dial(exec(id, "true").replace("main", "%C3%A9".repeat(200)))
                        .farewell
                        .join())
                .startsWith("1008 unknown task name \"éé")
                .endsWith("é");
        assertThat(dial(bare + "ls").farewell.join()).contains("1008", "JSON array");
        assertThat(dial(bare + "%5B%5D").farewell.join()).contains("1008", "empty");
        assertThat(dial(exec(id, "cat") + "&ws_handshake=true")
                        .send("{'version':2}")
                        .farewell
                        .join())
                .contains("1008", "version");
        assertThat(dial(exec(id, "cat")).send("{'stdin':").farewell.join()).contains("1011", "malformed");
    }

    @Test
    void aStrangersPageGetsNoWebSocket() throws IOException {
        String target = exec(idle(), "true");

        assertThatThrownBy(() -> dial(HTTP.newWebSocketBuilder().header("Origin", "http://elsewhere.example"), target))
                .cause()
                .isInstanceOfSatisfying(
                        WebSocketHandshakeException.class,
                        refusal ->
                                assertThat(refusal.getResponse().statusCode()).isEqualTo(403));
    }

    @Test
    void anActionRunsTheJobsCommandAndNoOther() {
        JobSpec job =
                service(task(IDLE).with(TaskSpec::actions, List.of(new Action("greet", "echo", List.of("a  b")))));
        String action = "/action?task=main&command=%5B%22id%22%5D&allocID=" + run(job, RUNNING) + "&action=";

        Caller caller = dial("/v1/job/" + job.id() + action + "greet");

        assertThat(caller.result()).contains("'result':{}");
        assertThat(caller.out()).isEqualTo("a  b\n");
        assertThat(dial("/v1/job/" + job.id() + action + "other").farewell.join())
                .isEqualTo("1008 action other not found in task main");
        assertThat(dial("/v1/job/another" + action + "greet").farewell.join()).contains("does not have allocation");
    }
}
