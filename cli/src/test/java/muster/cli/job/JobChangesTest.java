package muster.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import muster.cli.FakeAgent;
import muster.cli.Stage;
import muster.protocol.job.JobId;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class JobChangesTest {
    @RegisterExtension
    final Stage stage = new Stage();

    @BeforeEach
    void runAJob() {
        stage.cluster.register(SampleNodes.node("worker-1"));
        stage.cluster.register(SampleJobs.batch("sums", 2));
        stage.schedule();
    }

    private String inspected(String template) {
        return stage.output("job", "inspect", "-t", template, "sums").strip();
    }

    @Test
    void aScaledJobIsRevertedByItsTag() {
        stage.output("job", "tag", "apply", "-name", "good", "sums");
        stage.output("job", "scale", "-detach", "su", "5");

        assertThat(inspected("{{(index .TaskGroups 0).Count}}")).isEqualTo("5");
        assertThat(stage.output("job", "scaling-events", "sums")).containsPattern("app +5 +2");
        assertThat(stage.output("job", "history", "-diff-tag", "good", "sums"))
                .containsSubsequence("Count: \"2\" => \"5\"", "Tag Name", "good");

        stage.output("job", "revert", "-detach", "sums", "good");
        assertThat(inspected("{{.Version}} {{(index .TaskGroups 0).Count}}")).isEqualTo("2 2");
        stage.output("job", "tag", "unset", "-name", "good", "sums");
        assertThat(stage.run("job", "revert", "sums", "good").err()).contains("no version of the job has the tag");
    }

    @Test
    void aScaleThatIsUnclearChangesNothing() {
        stage.cluster.register(SampleJobs.plusGroup(SampleJobs.batch("sums", 2), "more", 1));
        String before = stage.index();

        assertThat(stage.run("job", "scale", "sums", "3").err()).contains("app, more");
        assertThat(stage.run("job", "scale", "sums", "app", "many").err()).contains("\"many\"");
        assertThat(stage.run("job", "scale", "-check-index", "1", "sums", "app", "3")
                        .code())
                .isEqualTo(1);
        assertThat(stage.index()).isEqualTo(before);
    }

    @Test
    void aStoppedJobStartsWithItsFileAndItsScalingPolicy(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("example.nomad.hcl");
        stage.output("job", "init", file.toString());
        assertThat(stage.run("job", "init", file.toString()).err()).contains("exists already");
        Files.writeString(file, Files.readString(file).replace("count = 1", "scaling { max = 4 }"));
        stage.output("run", "-detach", file.toString());

        assertThat(stage.run("job", "start", "example").err()).contains("is not stopped");
        stage.output("stop", "-detach", "example");
        stage.output("start", "-detach", "example");

        assertThat(stage.output("inspect", "-t", "{{.Stop}}", "example")).isEqualTo("false\n");
        assertThat(stage.output("inspect", "-hcl", "example")).isEqualTo(Files.readString(file));
        assertThat(stage.output("scaling", "policy", "list")).containsPattern("true +horizontal .*Job:example");
    }

    @Test
    void aPeriodicJobIsLaunchedByForce() {
        stage.cluster.register(SampleJobs.periodic("backup", "@daily"));

        stage.output("job", "periodic", "force", "-detach", "back");

        assertThat(stage.output("job", "status", "backup")).contains("backup/periodic-");
    }

    @Test
    void statusTellsTheNextLaunchOfAJobThatWillHaveOne() {
        stage.cluster.register(SampleJobs.periodic("backup", "0 12 15 6 * 2099"));

        assertThat(stage.output("job", "status", "backup")).contains("Next Periodic Launch = 2099-06-1");

        stage.output("job", "stop", "-detach", "backup");

        assertThat(stage.output("job", "status", "backup")).doesNotContain("Next Periodic Launch");
    }

    @Test
    void reschedulingWaitsForEachReplacement() {
        stage.cluster.register(SampleJobs.service("web", 2));
        stage.settle();

        FakeAgent.Ran ran = stage.runWhile(stage::settle, "job", "restart", "-reschedule", "web");

        assertThat(ran.code()).as(ran.err()).isZero();
        assertThat(ran.out()).containsSubsequence("Replacing", "took over", "Replacing", "took over", "finished");
        assertThat(stage.cluster.view().allocationsOf(new JobId("default", "web")))
                .hasSize(4);
    }

    @Test
    void reschedulingStopsWhenAReplacementDoesNotFit() {
        stage.cluster.register(SampleJobs.service("web", 2));
        stage.settle();
        stage.output("node", "eligibility", "-disable", "worker-1");

        FakeAgent.Ran ran = stage.runWhile(stage::settle, "job", "restart", "-reschedule", "-on-error", "fail", "web");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("no replacement was placed", "stopped with 1 allocation left");
    }
}
