package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What reads have in common: the past, templates, pages, and finding a thing by any word. */
class ReadsTest {
    @RegisterExtension
    final Stage stage = new Stage();

    private String allocation;

    @BeforeEach
    void runAJob() {
        stage.cluster.register(SampleNodes.node("worker-1"));
        stage.cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        allocation = stage.live("web").id();
    }

    @Test
    void aPurgedJobIsStillThereInThePast() {
        stage.output("var", "put", "app/db", "user=web");
        String before = stage.index();
        stage.output("var", "purge", "app/db");
        stage.output("stop", "-purge", "-detach", "web");

        assertThat(stage.run("job", "status", "we").code()).isEqualTo(1);
        assertThat(stage.output("job", "status", "-at", before, "we")).contains(allocation.substring(0, 8));
        assertThat(stage.output("status", "-at", before, "we")).contains("Latest Deployment");
        assertThat(stage.output("job", "history", "-at", before, "web")).contains("Version");
        assertThat(stage.output("var", "get", "-at", before, "-item", "user", "app/db"))
                .isEqualTo("web");
        assertThat(stage.output("namespace", "list", "-at", before)).contains("default");
    }

    @Test
    void aMomentThatCannotBeReadIsNamed() {
        assertThat(stage.run("job", "status", "-at", "soon").err()).contains("\"soon\" is not a time");
        assertThat(stage.run("job", "status", "-at", "999999").err()).contains("999999", "400");
        assertThat(stage.run("alloc", "status", "-stats", "-at", "1", allocation)
                        .err())
                .contains("-stats", "-at");
    }

    @Test
    void aTemplateFormatsTheJson() {
        assertThat(stage.output("job", "status", "-t", "{{range .}}{{.ID | upper}} {{.Priority}}{{end}}"))
                .isEqualTo("WEB 50\n");
        assertThat(stage.run("job", "status", "-t", "{{nope}}").err()).contains("template", "nope");
        assertThat(stage.run("job", "status", "-json", "-t", "x").code()).isEqualTo(1);
    }

    @Test
    void aListIsFilteredAndPaged() {
        stage.cluster.register(SampleJobs.batch("sums", 1));

        assertThat(stage.output("job", "status", "-filter", "Type == batch"))
                .contains("sums")
                .doesNotContain("web");
        FakeAgent.Ran first = stage.run("job", "status", "-per-page", "1");
        assertThat(first.out()).contains("sums").doesNotContain("web");
        String token = first.err().strip().replaceFirst(".*-page-token ", "").replace("'", "");
        assertThat(stage.output("job", "status", "-page-token", token))
                .contains("web")
                .doesNotContain("sums");
        assertThat(stage.output("alloc", "status", "-filter", "JobID == web")).contains(allocation.substring(0, 8));
        assertThat(stage.output("eval", "list", "-job", "sums"))
                .contains("pending")
                .doesNotContain("web");
    }

    @Test
    void statusAndUiFindAnyKindOfThing() {
        assertThat(stage.output("status")).contains("web");
        assertThat(stage.output("status", allocation.substring(0, 7))).contains("Client Status");
        assertThat(stage.output("status", "worker-1")).contains("Eligibility");
        assertThat(stage.run("status", "nothing").err()).contains("matches \"nothing\"");
        assertThat(stage.output("ui", "-show-url", "we")).endsWith("/ui/jobs/web@default\n");
    }
}
