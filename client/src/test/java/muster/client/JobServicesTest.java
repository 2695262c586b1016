package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import muster.client.discovery.Site;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalService;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.PortClaim;
import muster.protocol.job.JobId;
import muster.protocol.node.Capacity;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.CheckRestart;
import muster.protocol.spec.service.Service;
import org.junit.jupiter.api.Test;

class JobServicesTest extends NodeFixture {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private static Service service(String name, Check... checks) {
        return Draft.empty(Service.class).build().with(Service::name, name).with(Service::checks, List.of(checks));
    }

    private static Check check(String type) {
        return Draft.empty(Check.class)
                .build()
                .with(Check::name, "alive")
                .with(Check::type, type)
                .with(Check::interval, SECOND)
                .with(Check::timeout, SECOND.multipliedBy(20));
    }

    private static Check script(String text) {
        return check("script")
                .with(Check::command, "/bin/sh")
                .with(Check::args, List.of("-c", text))
                .with(Check::taskName, "main");
    }

    private static TaskSpec serving(Service service) {
        return task("echo up; " + IDLE).with(TaskSpec::services, List.of(service));
    }

    private static Claim port(int number) {
        return new Claim(new Capacity(100, 64, 10), List.of(new PortClaim("http", "127.0.0.1", number, 0)));
    }

    private void checkBecomes(String id, CheckStatus status) {
        eventually(() -> assertThat(report(id).services().get(0).checks().get(0))
                .matches(check -> check.status() == status && !check.output().isEmpty()));
    }

    @Test
    void aGroupsServiceIsResolvedAndItsCheckFollowsTheEndpoint() throws IOException {
        try (Site site = new Site()) {
            Service web = service("web-${NOMAD_ALLOC_INDEX}", check("http").with(Check::path, "/health"))
                    .with(Service::portLabel, "http")
                    .with(Service::tags, List.of("rack=${meta.rack}"));
            JobSpec job = SampleJobs.editGroup(
                    Jobs.service(task(IDLE)), group -> group.with(GroupSpec::services, List.of(web)));
            String id = place(job, port(site.port()), null, null);
            checkBecomes(id, CheckStatus.PASSING);

            assertThat(report(id).services().get(0).service())
                    .extracting(LocalService::name, LocalService::tags, LocalService::address, LocalService::port)
                    .containsExactly("web-0", List.of("rack=r7"), "127.0.0.1", site.port());
            JsonNode result = get("/v1/client/allocation/" + id + "/checks")
                    .json()
                    .elements()
                    .next();
            assertThat(Stream.of("Check", "Service", "Status", "StatusCode")
                            .map(field -> result.get(field).asText()))
                    .containsExactly("alive", "web-0", "success", "200");

            site.status = 500;
            checkBecomes(id, CheckStatus.CRITICAL);
            stop(id);
            assertThat(report(reaches(id, ClientStatus.COMPLETE)).services()).isEmpty();
        }
    }

    @Test
    void aDeploymentWaitsForChecksThatRunInTheTasksSurroundings() throws IOException {
        JobSpec job = SampleJobs.editGroup(
                Jobs.service(
                        serving(service("web", script("echo $NOMAD_TASK_NAME; test -e ../alloc/ready || exit 2")))),
                group -> group.edit(
                        GroupSpec::update,
                        update -> update.with(UpdateStrategy::minHealthyTime, Duration.ofMillis(1))));
        String id = place(job, port(20_080), null, "rollout");
        checkBecomes(id, CheckStatus.CRITICAL);
        assertThat(report(id).services().get(0).checks().get(0).output()).isEqualTo("main\n");
        assertThat(report(id).health()).isNull();

        touch(id, "ready");

        eventually(() ->
                assertThat(report(id).health()).extracting(Health::healthy).isEqualTo(true));
    }

    @Test
    void aMissedDeadlineNamesTheCheckAndWhatItSaid() {
        JobSpec job = Jobs.service(serving(service("web", script("echo no database; echo more; exit 2"))));
        String id = place(job, port(20_080), null, "first");
        eventually(() -> assertThat(report(id).services().toString()).contains("no database"));

        cluster.register(SampleJobs.withUpdate(
                job,
                update -> update.with(UpdateStrategy::minHealthyTime, Duration.ofMillis(1))
                        .with(UpdateStrategy::healthyDeadline, Duration.ofMillis(100))));
        plan(new AllocationEvent.AllocationUpdated(
                id, new Assignment(cluster.view().currentVersion(JobId.of(job)).ref(), "again", "second", false)));

        eventually(() -> assertThat(report(id).tasks().values().toString())
                .contains("by healthy_deadline of 100ms; check \"", "is critical: no database")
                .doesNotContain("more"));
    }

    @Test
    void neitherNewOutputNorANewAgentMakesANewReport() throws IOException {
        String id = place(Jobs.service(serving(service("web", script("echo run >> runs; wc -l < runs")))));
        checkBecomes(id, CheckStatus.PASSING);
        ClientReport before = report(id);

        restartAgent();

        eventually(() -> assertThat(Files.readAllLines(file(id, "main/runs"))).hasSizeGreaterThan(2));
        assertThat(report(id)).isEqualTo(before);
    }

    @Test
    void checkRestartUsesUpTheTasksAttempts() {
        Check failing = script("exit 2").with(Check::checkRestart, new CheckRestart(1, Duration.ZERO, false));
        String id = run(
                Jobs.service(serving(service("web", failing)).with(TaskSpec::restartPolicy, Jobs.restarts(1))),
                ClientStatus.FAILED);

        assertThat(state(id, "main").restarts()).isEqualTo(1);
        assertThat(events(id, "main", "Restart Signaled"))
                .isNotEmpty()
                .allMatch(event -> event.message().contains("check \"alive\" unhealthy"));
    }

    @Test
    void aServiceIsWithdrawnBeforeItsTaskIsSignalled() {
        String id = place(Jobs.service(serving(service("web")).with(TaskSpec::shutdownDelay, Duration.ofHours(1))));
        eventually(() -> assertThat(report(id).services()).hasSize(1));

        stop(id);

        eventually(() -> assertThat(story(id, "main")).endsWith("Waiting for shutdown delay"));
        assertThat(report(id).services()).isEmpty();
        assertThat(report(id).status()).isEqualTo(ClientStatus.RUNNING);
        agent.stopTasks();
    }

    @Test
    void theGroupsDelayFollowsItsLeadersEndUntilAUserWaivesIt() throws IOException {
        JobSpec job = SampleJobs.editGroup(
                Jobs.batch(task("leader", Jobs.awaiting("go")).with(TaskSpec::leader, true), task(IDLE)),
                group -> group.with(GroupSpec::services, List.of(service("web")))
                        .with(GroupSpec::shutdownDelay, Duration.ofHours(1)));
        String id = place(job);
        eventually(() -> assertThat(story(id, "main")).endsWith("Started"));
        assertThat(report(id).services()).hasSize(1);

        touch(id, "go");
        eventually(() -> assertThat(report(id).services()).isEmpty());
        restartAgent();
        stop(id);
        run(Jobs.batch(task("true")), ClientStatus.COMPLETE);
        assertThat(story(id, "main")).endsWith("Started");

        plan(new AllocationEvent.AllocationHurried(id));
        assertThat(story(reaches(id, ClientStatus.COMPLETE), "main")).endsWith("Killing", "Terminated", "Killed");
    }
}
