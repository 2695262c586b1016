package muster.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchCommandTest {
    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @Test
    void resumesAfterTheLastWholeFrame() {
        agent.on(
                        "GET /v1/job/web",
                        events(": alive\n\nid: 5\nevent: absent\ndata: null\n\nid: 6\nevent: result\ndata: {"))
                .on("GET /v1/job/web", events("id: 9\nevent: result\ndata: [1]\n\n"));

        assertThat(agent.run("watch", "-json", "-count=2", "/v1/job/web?namespace=shop")
                        .out()
                        .lines())
                .containsExactly(
                        "{\"Index\":5,\"Event\":\"absent\",\"Data\":null}",
                        "{\"Index\":9,\"Event\":\"result\",\"Data\":[1]}");
        assertThat(agent.last("GET /v1/job/web").headers().get("Last-Event-ID")).containsExactly("5");
        assertThat(agent.last("GET /v1/job/web").parameter("namespace")).isEqualTo("shop");
    }

    @Test
    void endsWhenTheNamedWatchIsDeleted() {
        agent.on("GET /v1/watch/w/stream", events("id: 5\nevent: result\ndata: []\n\n"))
                .on("GET /v1/watch/w/stream", FakeAgent.Answer.text(404, "no such watch"));

        FakeAgent.Ran ran = agent.run("watch", "w");

        assertThat(ran.code()).isZero();
        assertThat(ran.err()).contains("deleted");
    }

    @Test
    void aReadThatCannotStreamIsRefused() {
        agent.on("GET /v1/agent/self", "{}");

        assertThat(agent.run("watch", "/v1/agent/self").err()).contains("not a read that can be watched");
    }

    @Test
    void putSendsOnlyWhatWasGiven() {
        agent.on("PUT /v1/watch/w", "{}").run("watch", "put", "-type=job", "-job=web", "w");

        assertThat(agent.last("PUT /v1/watch/w").body()).isEqualTo("{\"Type\":\"job\",\"Job\":\"web\"}");
    }

    private static FakeAgent.Answer events(String body) {
        return new FakeAgent.Answer(200, Map.of("Content-Type", "text/event-stream"), body);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            watch -address=127.0.0.1:1 delete w         | -address must come after "delete"
            watch -address=127.0.0.1:1 -type key -key k | -address would have no effect
            watch -http-addr=127.0.0.1:1 /v1/jobs       | -http-addr would have no effect
            """)
    void aFlagThatWouldBeIgnoredIsRefused(String words, String complaint) {
        FakeAgent.Ran ran = agent.run(words.split(" ", -1));

        assertThat(ran.code()).isOne();
        assertThat(ran.err()).contains(complaint);
        assertThat(agent.received("DELETE /v1/watch/w")).isEmpty();
    }

    @Test
    void aRepeatedParameterIsSentEachTime() {
        agent.run("watch", "/v1/event/stream?topic=Job&topic=Node");

        assertThat(agent.last("GET /v1/event/stream").target()).hasQuery("topic=Job&topic=Node");
    }
}
