package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.hook;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import muster.client.template.TemplateSettings;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.service.Service;
import muster.protocol.spec.task.Lifecycle;
import muster.protocol.spec.task.Template;
import org.junit.jupiter.api.Test;

class TemplatesTest extends NodeFixture {
    private static final String SHOWS_ON_HUP = "trap 'cat local/out' HUP; cat local/out; " + IDLE;

    private static Template template(String data, String changeMode) {
        return new Template(
                "",
                "local/out",
                data,
                changeMode,
                null,
                "SIGHUP",
                false,
                Duration.ZERO,
                "640",
                null,
                null,
                "",
                "",
                false,
                Duration.ZERO,
                null,
                false);
    }

    private static TaskSpec with(String script, Template... templates) {
        return task(script).with(TaskSpec::templates, List.of(templates));
    }

    private void put(String key, String value) {
        server.templateData.put(key, value);
    }

    private String lastWords(String id) {
        return String.join(
                "\n",
                state(id, "main").events().stream().map(TaskEvent::message).toList());
    }

    @Test
    void aTaskWaitsForMissingDataAndSaysWhich() throws IOException {
        put("name", "second");
        String id = place(batch(with(
                "cat local/out; stat -c ' %a' local/out",
                template("{{ key (key `name`) }} {{ env `meta.rack` }} {{ env `NOMAD_TASK_NAME` }}", "restart"))));

        eventually(() -> assertThat(lastWords(id)).contains("Missing: kv.block(second)"));
        assertThat(report(id).status()).isEqualTo(PENDING);

        put("second", "found");
        assertThat(output(reaches(id, COMPLETE))).isEqualTo("found r7 main 640\n");
    }

    @Test
    void aChangeRestartsTheTaskWithItsNewEnvironmentAndUsesNoAttempt() {
        put("a", "old one");
        String id = place(service(with(
                "echo $A; " + IDLE,
                template("A={{ key `a` | toJSON }}", "restart").with(Template::env, true))));
        prints(id, "old one\n");

        put("a", "new one");

        prints(id, "old one\nnew one\n");
    }

    @Test
    void aSignalFollowsTheNewFileAndATaskThatEndsStopsListening() {
        put("a", "1");
        put("b", "x");
        String id = place(service(with(SHOWS_ON_HUP, template("{{ key `a` }};", "signal"))));
        String other = place(service(with(SHOWS_ON_HUP, template("{{ key `a` }}{{ key `b` }};", "signal"))));
        prints(id, "1;");
        prints(other, "1x;");

        put("a", "2");
        prints(id, "1;2;");
        prints(other, "1x;2x;");
        eventually(() -> assertThat(server.templateData.asked()).containsExactlyInAnyOrder("a", "b"));

        stop(other);
        eventually(() -> assertThat(server.templateData.asked()).containsExactly("a"));
    }

    @Test
    void noopOnlyRewritesAndOnceNotEvenThat() throws IOException {
        put("a", "1");
        Template once = template("{{ key `a` }}", "restart").with(Template::once, true);
        Template noop = template("{{ key `a` }}", "noop").with(Template::destination, "${NOMAD_ALLOC_DIR}/new/out");
        String id = place(service(with("echo up; " + IDLE, once, noop)));
        prints(id, "up");

        put("a", "2");

        eventually(() -> assertThat(file(id, "alloc/new/out")).hasContent("2"));
        assertThat(file(id, "main/local/out")).hasContent("1");
        assertThat(output(id)).isEqualTo("up\n");
    }

    @Test
    void aChangeScriptRunsInTheTaskAndMayFailIt() {
        put("a", "good");
        Template.ChangeScript script =
                new Template.ChangeScript("/bin/sh", List.of("-c", "grep good local/out"), Duration.ofMinutes(1), true);
        String id = place(service(
                with("echo up; " + IDLE, template("{{ key `a` }}", "script").with(Template::changeScript, script))));
        prints(id, "up");

        put("a", "still good");
        eventually(() -> assertThat(lastWords(id)).contains("ran successfully"));

        put("a", "bad");
        assertThat(lastWords(reaches(id, FAILED))).contains("exit code 1");
    }

    @Test
    void aWaitHoldsBackChangesUntilItsMax() {
        put("a", "1");
        Template held = template("{{ key `a` }}", "noop")
                .with(Template::quiescence, new Template.Wait(Duration.ofHours(1), null));
        Template capped = held.with(Template::destination, "local/capped")
                .with(Template::quiescence, new Template.Wait(Duration.ofMillis(50), Duration.ofMillis(100)));
        String id = place(service(with("echo up; " + IDLE, held, capped)));
        prints(id, "up");

        put("a", "2");

        eventually(() -> assertThat(file(id, "main/local/capped")).hasContent("2"));
        assertThat(file(id, "main/local/out")).hasContent("1");
    }

    @Test
    void aNewAgentTellsOnlyTheTaskWhoseDataChangedMeanwhile() throws IOException {
        put("a", "1");
        put("b", "1");
        String changed = place(service(with(SHOWS_ON_HUP, template("{{ key `a` }};", "signal"))));
        String same =
                place(service(with(SHOWS_ON_HUP, template("{{ key `b` }};{{ sprig_randInt 0 999999 }}.", "signal"))));
        prints(changed, "1;");
        prints(same, ".");

        agent.close();
        put("a", "2");
        startAgent();

        prints(changed, "1;2;");
        eventually(() -> assertThat(server.templateData.asked()).contains("b"));
        put("b", "2");
        eventually(() -> assertThat(output(same)).matches("1;\\d+\\.2;\\d+\\."));
    }

    @Test
    void anUnknownFunctionFailsTheTaskWithItsLine() {
        String id = run(batch(with("true", template("\n{{ key `absent` | toUper }}", "restart"))), FAILED);

        assertThat(lastWords(id)).contains("local/out: line 2: function \"toUper\" not defined");
        assertThat(story(id, "main")).doesNotContain("Started");
    }

    @Test
    void linksThatATaskPlantedLeadNoTemplateOutOfTheAllocation() throws IOException {
        Path outside = Files.createDirectory(home.resolve("outside"));
        Files.writeString(outside.resolve("file"), "not the task's");
        TaskSpec planter =
                hook("first", Lifecycle.Hook.PRESTART, false, "ln -s %s $NOMAD_ALLOC_DIR/link".formatted(outside));
        List<String> ids = List.of(
                        template("x", "noop").with(Template::destination, "../alloc/link/new"),
                        template("{{ file `../alloc/link/file` }}", "noop"),
                        template("", "noop").with(Template::source, "../alloc/link/file"),
                        template("x", "noop").with(Template::destination, "../first/secrets/new"))
                .stream()
                .map(each -> place(batch(planter, with("true", each))))
                .toList();

        for (String id : ids) {
            assertThat(lastWords(reaches(id, FAILED))).contains("escapes the allocation's folder");
        }
        assertThat(outside.resolve("new")).doesNotExist();
    }

    @Test
    void theClientMayOpenTheSandboxAndDenyFunctions() throws IOException, ReflectiveOperationException {
        Path source = Files.writeString(home.resolve("source"), "{{ toUpper `from the node` }}");
        restartAgentWith(new TemplateSettings(List.of("toLower"), true));

        String opened =
                place(batch(with("cat local/out", template("", "noop").with(Template::source, source.toString()))));
        String denied = place(batch(with("true", template("{{ toLower `A` }}", "noop"))));

        assertThat(output(reaches(opened, COMPLETE))).isEqualTo("FROM THE NODE");
        assertThat(lastWords(reaches(denied, FAILED))).contains("function_denylist");
    }

    @Test
    void withNoServerInReachATaskRestartsWithTheEnvironmentThatItHad() throws IOException {
        put("a", "1");
        TaskSpec task = with(
                "echo $A >> local/runs; %s; rm $NOMAD_ALLOC_DIR/end".formatted(Jobs.awaiting("end")),
                template("A={{ key `a` }}", "restart").with(Template::env, true));
        String id = place(service(task.with(TaskSpec::restartPolicy, Jobs.restarts(1))));
        eventually(() -> assertThat(file(id, "main/local/runs")).content().isEqualTo("1\n"));

        server.refusing = true;
        restartAgent();
        touch(id, "end");

        eventually(() -> assertThat(file(id, "main/local/runs")).content().isEqualTo("1\n1\n"));
        server.refusing = false;
    }

    @Test
    void aTaskThatWaitsForAKeyOutlastsARestartOfTheAgent() throws IOException {
        String id = place(batch(with("cat local/out", template("{{ key `late` }}", "noop"))));
        eventually(() -> assertThat(server.templateData.asked()).contains("late"));

        restartAgent();
        put("late", "here");

        assertThat(output(reaches(id, COMPLETE))).isEqualTo("here");
        assertThat(story(id, "main")).containsOnlyOnce("Started").doesNotContain("Restarting");
    }

    @Test
    void aServiceKeepsTheVariablesOfItsTasksTemplatesWhenTheAgentRestarts() throws IOException {
        put("a", "1");
        Service web =
                Draft.empty(Service.class).build().with(Service::name, "web").with(Service::tags, List.of("a=${A}"));
        String id = place(service(
                with("echo up; " + IDLE, template("A={{ key `a` }}", "noop").with(Template::env, true))
                        .with(TaskSpec::services, List.of(web))));
        eventually(() -> assertThat(report(id).services()).isNotEmpty());

        restartAgent();
        eventually(() -> assertThat(ask("PUT", "/v1/client/allocation/" + id + "/signal", "{\"Signal\": \"SIGCONT\"}")
                        .status())
                .isEqualTo(200));
        eventually(() -> assertThat(story(id, "main")).contains("Signaling"));

        assertThat(report(id).services().get(0).service().tags()).containsExactly("a=1");
    }
}
