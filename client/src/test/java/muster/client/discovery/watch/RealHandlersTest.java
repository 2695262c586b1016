package muster.client.discovery.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import muster.client.discovery.Site;
import muster.client.discovery.Written;
import muster.client.discovery.definition.WatchSpec;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.ThreadedAgenda;
import muster.client.os.Folders;
import muster.client.state.StateFile;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealHandlersTest {
    @TempDir
    Path home;

    private final ThreadedAgenda agenda = new ThreadedAgenda();

    @AfterEach
    void stop() {
        agenda.close();
    }

    private static WatchSpec shell(String text) {
        return Written.watch("{'type':'nodes','handler':'" + text + "'}");
    }

    private static WatchSpec webhook(String url, String more) {
        return Written.watch(
                "{'type':'nodes','handler_type':'http','http_handler_config':{'path':'" + url + "'" + more + "}}");
    }

    private void run(WatchSpec watch, String input) throws IOException {
        new RealHandlers(agenda, home).run(watch, 7, Bytes.utf8(input), new Attempt());
    }

    @Test
    void aScriptGetsItsInputAndTheIndexAndLeavesNoFile() throws IOException {
        Path out = home.resolve("out");
        run(shell("(cat; echo $CONSUL_INDEX) > " + out), "[]");

        assertThat(out).hasContent("[]7");
        assertThat(Folders.list(home)).containsExactly(out);
    }

    @Test
    void aLoudScriptThatIgnoresALargeInputFailsWithTheEndOfItsOutput() {
        assertThatThrownBy(() -> run(shell("seq 200000; echo broken >&2; exit 3"), "x".repeat(1 << 20)))
                .hasMessageStartingWith("exit status 3: ")
                .hasMessageEndingWith("200000\nbroken")
                .satisfies(failure -> assertThat(failure.getMessage()).hasSizeLessThan(1100));
    }

    @Test
    void aRunWaitsForOneThatAKilledAgentLeftBehind() throws IOException {
        Path done = home.resolve("done");
        WatchSpec watch = shell("cp " + done + " " + home.resolve("seen"));
        Process orphan = new ProcessBuilder("/bin/sh", "-c", "sleep 0.5; echo over > " + done).start();
        new StateFile<>(home.resolve(watch.hash() + ".running"), RealHandlers.Running.class)
                .write(new RealHandlers.Running(orphan.pid(), Instant.now()));

        run(watch, "[]");

        assertThat(home.resolve("seen")).hasContent("over");
    }

    @Test
    void aWebhookGetsItsMethodAndHeadersAndMustSucceedInTime() throws IOException {
        try (Site site = new Site()) {
            run(webhook(site.url("/hook"), ",'method':'PUT','header':{'x-team':['ops']}"), "[]");
            Site.Seen seen = site.requests.get(0);
            assertThat(List.of(
                            seen.method(),
                            seen.body(),
                            seen.headers().getFirst("X-Consul-Index"),
                            seen.headers().getFirst("X-Team")))
                    .containsExactly("PUT", "[]", "7", "ops");

            site.status = 500;
            assertThatThrownBy(() -> run(webhook(site.url("/hook"), ""), "[]")).hasMessageContaining("HTTP 500");
            assertThatThrownBy(() -> run(webhook(site.url("/stuck"), ",'timeout':'50ms'"), "[]"))
                    .isInstanceOf(IOException.class);
        }
    }
}
