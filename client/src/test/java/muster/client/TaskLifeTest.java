package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.hook;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.PENDING;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static muster.protocol.spec.task.Lifecycle.Hook.POSTSTART;
import static muster.protocol.spec.task.Lifecycle.Hook.POSTSTOP;
import static muster.protocol.spec.task.Lifecycle.Hook.PRESTART;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.PortClaim;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.job.JobId;
import muster.protocol.node.Capacity;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.policy.UpdateStrategy;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class TaskLifeTest extends NodeFixture {
    private static final String NOTE = "echo $NOMAD_TASK_NAME >> $NOMAD_ALLOC_DIR/order";
    private static final Claim SMALL = new Claim(new Capacity(100, 64, 10), List.of());

    @Test
    void aBatchTaskThatSucceedsCompletesWithItsLogsWhole() throws IOException {
        String id = run(batch(task("echo out; echo err > /dev/stderr; echo more > /dev/stdout")), COMPLETE);

        assertThat(story(id, "main")).containsExactly("Received", "Task Setup", "Started", "Terminated");
        assertThat(output(id)).isEqualTo("out\nmore\n");
        assertThat(file(id, "alloc/logs/main.stderr.0")).hasContent("err");
    }

    @Test
    void aFailingTaskIsRestartedUntilItsAttemptsRunOut() throws IOException {
        String id = run(batch(task("echo try; exit 3").with(TaskSpec::restartPolicy, Jobs.restarts(2))), FAILED);

        assertThat(exitCodes(id)).containsExactly("3", "3", "3");
        assertThat(state(id, "main").restarts()).isEqualTo(2);
        assertThat(story(id, "main")).hasSize(10).endsWith("Not Restarting");
        assertThat(output(id)).isEqualTo("try\n".repeat(3));
    }

    @Test
    void aServiceThatExitsCleanlyIsRestartedToo() {
        assertThat(exitCodes(run(service(task("true").with(TaskSpec::restartPolicy, Jobs.restarts(1))), FAILED)))
                .containsExactly("0", "0");
    }

    @Test
    void deathBySignalIsReportedAsSuch() {
        String id = run(batch(task("kill -9 0")), FAILED);

        assertThat(events(id, "main", "Terminated").get(0).message()).isEqualTo("Exit Code: 137, Signal: 9");
    }

    @Test
    void stoppingSendsTheKillSignalAndLetsTheTaskFinish() throws IOException {
        String id = place(service(
                task("trap 'echo drained; exit 0' USR1; echo up; " + IDLE).with(TaskSpec::killSignal, "SIGUSR1")));
        prints(id, "up");

        stop(id);

        assertThat(exitCodes(reaches(id, COMPLETE))).containsExactly("0");
        assertThat(story(id, "main")).endsWith("Killing", "Terminated", "Killed");
        assertThat(output(id)).endsWith("drained\n");
    }

    @Test
    void theKillTimeoutEndsAStubbornTaskAndEveryDescendant() throws IOException {
        String script = "trap '' INT TERM; echo $$; sleep 600 & echo $!; (setsid sleep 600 & echo $!); "
                + "(env -i sleep 600 & echo $!); env -i setsid sleep 600 & echo $!; echo up; " + IDLE;
        String id = place(service(task(script).with(TaskSpec::killTimeout, Duration.ofMillis(100))));
        List<Integer> pids = pids(id);
        assertThat(pids).hasSize(5).allMatch(NodeFixture::alive);

        stop(id);

        assertThat(exitCodes(reaches(id, COMPLETE))).containsExactly("137");
        assertThat(pids).noneMatch(NodeFixture::alive);
    }

    @Test
    void aDaemonLeftByATaskThatEndsIsKilled() throws IOException {
        String id = run(batch(task("(setsid sleep 600 & echo $!); echo up")), COMPLETE);

        assertThat(pids(id)).hasSize(1).noneMatch(NodeFixture::alive);
    }

    @Test
    void shutdownDelaysComeBeforeTheSignal() {
        Duration delay = Duration.ofMillis(150);
        JobSpec job = SampleJobs.editGroup(
                service(task(IDLE).with(TaskSpec::shutdownDelay, delay)),
                group -> group.with(GroupSpec::shutdownDelay, delay));
        String id = run(job, RUNNING);
        Instant asked = Instant.now();

        stop(id);

        assertThat(events(reaches(id, COMPLETE), "main", "Killing").get(0).time())
                .isAfter(asked.plus(delay).plus(delay));
    }

    @Test
    void hooksRunInOrderAroundTheMainTask() {
        String id = run(
                batch(
                        hook("before", PRESTART, false, "sleep 0.1; " + NOTE),
                        hook("sidecar", PRESTART, true, IDLE),
                        task(awaiting("during") + "; " + NOTE),
                        hook("during", POSTSTART, false, NOTE + "; touch $NOMAD_ALLOC_DIR/during"),
                        hook("after", POSTSTOP, false, NOTE)),
                COMPLETE);

        assertThat(file(id, "alloc/order")).hasContent("before\nduring\nmain\nafter");
        assertThat(story(id, "sidecar")).endsWith("Main Tasks Dead", "Killing", "Terminated", "Killed");
    }

    @Test
    void aFailedPrestartTaskKeepsTheMainTaskFromStarting() {
        String id = run(service(hook("migrate", PRESTART, false, "exit 4"), task(IDLE)), FAILED);

        assertThat(story(id, "main")).containsExactly("Received", "Sibling Task Failed");
    }

    @Test
    void theEndOfTheLeaderStopsTheOthers() {
        String id = run(
                batch(
                        task(awaiting("up")).with(TaskSpec::leader, true),
                        task("shipper", "touch $NOMAD_ALLOC_DIR/up; " + IDLE)),
                COMPLETE);

        assertThat(story(id, "shipper")).contains("Leader Task Dead", "Killed");
    }

    @Test
    void poststopTasksRunWhenTheAllocationIsStopped() {
        String id = run(service(task(IDLE), hook("after", POSTSTOP, false, NOTE)), RUNNING);

        stop(id);

        assertThat(file(reaches(id, COMPLETE), "alloc/order")).hasContent("after");
    }

    @Test
    void whatTheClientCannotHonourFailsTheTaskByName() {
        Map<String, TaskSpec> tasks = Map.of(
                "no-such-user", task("true").with(TaskSpec::user, "no-such-user"),
                "SIGNOPE", task("true").with(TaskSpec::killSignal, "SIGNOPE"),
                "docker", task("true").with(TaskSpec::driver, "docker"),
                "alloc", task("alloc", "true"),
                "bridge", task("true"),
                "did you mean \"command\"",
                        task("true").with(TaskSpec::config, TreePMap.singleton("comand", ConfigValue.of("x"))),
                "no-such-program",
                        task("true")
                                .with(
                                        TaskSpec::config,
                                        TreePMap.singleton("command", ConfigValue.of("no-such-program"))));
        tasks.forEach((named, task) -> {
            Network network = new Network(
                    named.equals("bridge") ? named : "host", "", "", "", null, List.of(), List.of(), "", 0, null);
            JobSpec job = SampleJobs.editGroup(
                    batch(task.with(TaskSpec::restartPolicy, Jobs.restarts(3))),
                    group -> group.with(GroupSpec::networks, List.of(network)));

            TaskState state = state(run(job, FAILED), task.name());

            assertThat(state.events()).extracting(TaskEvent::message).anyMatch(message -> message.contains(named));
            assertThat(state.startedAt()).isNull();
            assertThat(state.restarts()).isZero();
        });
    }

    @Test
    void healthIsJudgedAnewForAnUpdateInPlaceThatLeavesTheProcessAlone() throws IOException {
        JobSpec job = SampleJobs.withUpdate(
                service(task("echo $$; echo up; " + IDLE)),
                update -> update.with(UpdateStrategy::minHealthyTime, Duration.ofMillis(50)));
        String id = place(job, SMALL, null, "first");
        eventually(() -> assertThat(report(id).health())
                .extracting(Health::deploymentId, Health::healthy)
                .containsExactly("first", true));

        cluster.register(job.with(JobSpec::priority, 60));
        plan(new AllocationEvent.AllocationUpdated(
                id, new Assignment(cluster.view().currentVersion(JobId.of(job)).ref(), "again", "second", false)));

        eventually(() -> assertThat(report(id).health())
                .extracting(Health::deploymentId, Health::healthy)
                .containsExactly("second", true));
        assertThat(story(id, "main")).containsExactly("Received", "Task Setup", "Started");
        assertThat(pids(id)).allMatch(NodeFixture::alive);
    }

    @Test
    void aFailedTaskMakesItsAllocationUnhealthy() {
        String id = reaches(place(service(task("exit 1")), SMALL, null, "rollout"), FAILED);

        assertThat(report(id).health().healthy()).isFalse();
    }

    @Test
    void newAllocationsWaitOnlyForWhatAStoppingOneStillHolds() throws IOException {
        List<PortClaim> port = List.of(new PortClaim("web", "127.0.0.1", 20_080, 0));
        String slow = "trap '" + awaiting("leave") + "; exit 0' INT; echo up; " + IDLE;
        String old = place(
                service(task(slow).with(TaskSpec::killTimeout, Duration.ofSeconds(30))),
                new Claim(new Capacity(100, 500, 10), port),
                null,
                null);
        prints(old, "up");
        stop(old);

        List<String> waiting = List.of(
                place(batch(task("true")), SMALL, old, null),
                place(batch(task("true")), new Claim(SMALL.resources(), port), null, null),
                place(batch(task("true")), new Claim(new Capacity(100, 500, 10), List.of()), null, null));
        run(batch(task("true")), COMPLETE);
        assertThat(waiting).allMatch(id -> report(id).status() == PENDING && !Files.exists(file(id, "")));

        touch(old, "leave");
        waiting.forEach(id -> reaches(id, COMPLETE));
    }
}
