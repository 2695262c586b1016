package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.client.os.ProcessId;
import muster.client.os.Signal;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientReport;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.LogConfig;
import org.junit.jupiter.api.Test;

class RecoveryTest extends NodeFixture {
    private static final String UP = "echo $$; echo up; ";

    private Path stateOf(String id, String name) {
        return home.resolve("client/allocations").resolve(id).resolve(name);
    }

    @Test
    void tasksOutliveAKilledAgentAndNoLineOrExitCodeIsLost() throws Exception {
        agent.close();
        Process doomed = AgentProcess.start(home, server.address());
        // More than a pipe holds, so the task would block if nothing were copying.
        String ending = run(
                batch(task(UP + awaiting("end") + "; seq 100000; exit 7")
                        .with(TaskSpec::logConfig, new LogConfig(1, 1, false))),
                RUNNING);
        String lasting = run(service(task(UP + awaiting("end") + "; echo bye; exit 9")), RUNNING);
        int ended = pids(ending).get(0);

        doomed.destroyForcibly().waitFor();
        touch(ending, "end");
        eventually(() -> assertThat(alive(ended)).isFalse());
        startAgent();

        assertThat(agent.nodeId()).isEqualTo(nodeId);
        assertThat(exitCodes(reaches(ending, FAILED))).containsExactly("7");
        assertThat(output(ending)).hasLineCount(100_002).endsWith("\n100000\n");
        assertThat(pids(lasting)).allMatch(NodeFixture::alive);
        touch(lasting, "end");
        assertThat(exitCodes(reaches(lasting, FAILED))).containsExactly("9");
        assertThat(output(lasting)).endsWith("up\nbye\n");
    }

    @Test
    void anAgentWithNoServerInReachStillRestartsItsTasks() throws IOException {
        String id = run(
                service(task(UP + awaiting("end") + "; rm ../alloc/end")
                        .with(TaskSpec::restartPolicy, Jobs.restarts(1))),
                RUNNING);
        server.refusing = true;
        restartAgent();

        touch(id, "end");
        eventually(() -> assertThat(output(id)).hasLineCount(4));

        server.refusing = false;
        eventually(() -> assertThat(story(id, "main")).endsWith("Terminated", "Restarting", "Started"));
    }

    @Test
    void whatWasReplacedOrForgottenMeanwhileIsStopped() throws IOException {
        String replaced = run(service(task(UP + IDLE)), RUNNING);
        String forgotten = run(service(task(UP + IDLE)), RUNNING);
        List<Integer> pids = List.of(pids(replaced).get(0), pids(forgotten).get(0));
        agent.close();
        cluster.must(new NodeCommand.DeclareSilent(nodeId, NodeStatus.DOWN, Duration.ofMinutes(1)));
        plan(new AllocationEvent.AllocationLost(replaced));
        plan(new AllocationEvent.AllocationRemoved(forgotten));

        startAgent();

        eventually(() -> assertThat(pids).noneMatch(NodeFixture::alive));
        eventually(() -> assertThat(stateOf(forgotten, "")).doesNotExist());
        assertThat(file(forgotten, "")).doesNotExist();
        assertThat(file(replaced, "")).exists();
    }

    @Test
    void afterARebootOnlyWhatTheServersStillWantRunsAgain() throws IOException {
        String wanted = run(service(task(UP + IDLE)), RUNNING);
        String replaced = run(service(task(UP + IDLE)), RUNNING);
        agent.close();
        for (String id : List.of(wanted, replaced)) {
            prints(id, "up");
            for (String process : List.of("supervisor", "task")) {
                ProcessId victim =
                        ProcessId.load(stateOf(id, "runs/main.1/" + process)).orElseThrow();
                victim.send(Signal.SIGKILL);
                eventually(() -> assertThat(victim.isAlive()).isFalse());
            }
        }
        stop(replaced);

        startAgent();

        eventually(() -> assertThat(events(wanted, "main", "Started")).hasSize(2));
        assertThat(events(reaches(replaced, COMPLETE), "main", "Started")).hasSize(1);
    }

    @Test
    void anExitThatAShutdownCausedIsNotTheTasksOwn() throws IOException {
        String id = run(batch(task("trap 'exit 0' TERM; " + UP + IDLE)), RUNNING);
        prints(id, "up");
        agent.close();
        ProcessId.load(stateOf(id, "runs/main.1/task")).orElseThrow().send(Signal.SIGTERM);
        ProcessId supervisor =
                ProcessId.load(stateOf(id, "runs/main.1/supervisor")).orElseThrow();
        eventually(() -> assertThat(supervisor.isAlive()).isFalse());
        for (String process : List.of("supervisor", "task")) {
            Path record = stateOf(id, "runs/main.1/" + process);
            Files.writeString(record, Files.readString(record).replace(ProcessId.THIS_BOOT, "an earlier boot"));
        }

        startAgent();

        eventually(() -> assertThat(events(id, "main", "Started")).hasSize(2));
        assertThat(report(id).status()).isEqualTo(RUNNING);
    }

    @Test
    void aStrangerThatHasATasksOldPidIsLeftAlone() throws Exception {
        String id = run(batch(task(UP + awaiting("end"))), RUNNING);
        int pid = pids(id).get(0);
        agent.close();
        touch(id, "end");
        eventually(() -> assertThat(stateOf(id, "runs/main.1/exit")).hasContent("0"));
        Process stranger = new ProcessBuilder("setsid", "sleep", "600").start();
        try {
            Path record = stateOf(id, "runs/main.1/task");
            Files.writeString(record, Files.readString(record).replace("\n" + pid + " ", "\n" + stranger.pid() + " "));

            startAgent();

            reaches(id, COMPLETE);
            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void aDamagedFileCostsOnlyItsOwnAllocationARestart() throws IOException {
        String damaged = run(service(task(UP + IDLE)), RUNNING);
        String sound = run(service(task(UP + IDLE)), RUNNING);
        int first = pids(damaged).get(0);
        agent.close();
        Instant restarted = Instant.now();
        Files.writeString(stateOf(damaged, "progress"), "muster-client-state 1\n{\"revision\":");

        startAgent();

        eventually(() ->
                assertThat(events(damaged, "main", "Started").get(0).time()).isAfter(restarted));
        assertThat(alive(first)).isFalse();
        assertThat(pids(sound)).allMatch(NodeFixture::alive);
        stop(damaged);
        reaches(damaged, COMPLETE);
    }

    @Test
    void aSignalThatComesWhileItsTaskIsBeingFoundIsDelivered() throws IOException, InterruptedException {
        String id = run(service(task("trap 'echo hup' HUP; " + UP + IDLE)), RUNNING);
        pids(id);
        agent.close();
        // A pipe in place of the record holds the search until the test writes to it.
        Path record = stateOf(id, "runs/main.1/supervisor");
        Path kept = Files.move(record, home.resolve("record"));
        assertThat(new ProcessBuilder("mkfifo", record.toString()).start().waitFor())
                .isZero();
        startAgent();

        try (OutputStream search = Files.newOutputStream(record)) {
            Files.move(kept, record, StandardCopyOption.REPLACE_EXISTING);
            assertThat(ask("PUT", "/v1/client/allocation/" + id + "/signal", "{\"Signal\": \"SIGHUP\"}")
                            .status())
                    .isEqualTo(200);
            assertThat(story(id, "main")).doesNotContain("Signaling");
            Files.copy(record, search);
        }

        prints(id, "hup\n");
    }

    @Test
    void aRestartNeitherRerunsNorReportsAgainWhatHasEnded() throws IOException {
        String id = run(batch(task("echo once")), COMPLETE);
        ClientReport last = report(id);

        restartAgent();

        run(batch(task("true")), COMPLETE);
        assertThat(report(id)).isEqualTo(last);
        assertThat(output(id)).isEqualTo("once\n");
    }

    @Test
    void twoAgentsCannotShareAFolder() {
        assertThatThrownBy(() -> ClientAgent.start(settings())).hasMessageEndingWith("is in use by another agent");
    }

    @Test
    void theOldestEndedAllocationsGoWhenThereAreTooMany() throws IOException {
        gc = new ClientSettings.Gc(Duration.ofMinutes(1), 2, 100, 100);
        restartAgent();
        String running = run(service(task(IDLE)), RUNNING);
        String oldest = run(batch(task("true")), COMPLETE);
        String newest = run(batch(task("true")), COMPLETE);

        eventually(() -> assertThat(file(oldest, "")).doesNotExist());
        assertThat(file(running, "")).exists();
        assertThat(file(newest, "")).exists();
    }

    @Test
    void endedAllocationsGoWhenTheDiskIsTight() throws IOException {
        gc = new ClientSettings.Gc(Duration.ofMillis(20), 50, 0, 0);
        restartAgent();
        String running = run(service(task(IDLE)), RUNNING);
        String ended = run(batch(task("ln -s " + file(running, "") + " local/link")), COMPLETE);

        eventually(() -> assertThat(file(ended, "")).doesNotExist());
        assertThat(file(running, "alloc/logs")).exists();
    }
}
