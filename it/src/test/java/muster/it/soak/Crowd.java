package muster.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Patiently;
import muster.it.support.Ports;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What tasks cost one client: 500 that run at once, then 2,000 short ones. It runs only when named:
 * {@code -Dit.test=Crowd}. It needs Linux.
 */
class Crowd {
    private static final int LASTING = 500;
    private static final int BATCH = 100;
    private static final int SHORT = 2000;
    private static final double MOST_MIB_A_TASK = 5;
    private static final String SLEEP = "/bin/sleep";

    private final Path root = Installed.scratch("crowd");
    private final Journal journal = Journal.alone(root);
    private final Agent server = Agent.server(root, "server", Ports.free(4), List.of(journal.address()), "");
    private final Agent client =
            Agent.client(root, "client", List.of(server.rpcAddress()), "client { stop_tasks_on_exit = true }");
    private int batches;

    @AfterEach
    void stop() {
        if (client.program().isAlive()) {
            client.program().signal("TERM");
            client.program().awaitExit();
        }
        server.close();
        journal.close();
    }

    @Test
    void tasksCostLittleAndLeaveNothing() {
        journal.start();
        server.start().awaitWrites();
        client.start();
        runShortTasks(BATCH);
        Usage warm = Usage.of(client);
        double idleMib = mebibytes(client.program().pid(), "Rss");

        Instant began = Instant.now();
        submit("lasting", "service", LASTING, SLEEP, "3600");
        awaitCount("lasting", "Running", LASTING);
        System.out.printf(
                "%d tasks run after %d ms%n",
                LASTING, Duration.between(began, Instant.now()).toMillis());
        double agentMib = (mebibytes(client.program().pid(), "Rss") - idleMib) / LASTING;
        System.out.printf(
                "MiB a task: %.2f in the agent; beside it %.2f proportional, %.2f resident%n%s%n",
                agentMib, besideEachTask("Pss"), besideEachTask("Rss"), Usage.of(client));
        assertThat(agentMib + besideEachTask("Pss")).isLessThan(MOST_MIB_A_TASK);
        killAndRestartClient();
        server.http()
                .call("DELETE", "/v1/job/lasting", "", Duration.ofSeconds(30))
                .json();
        awaitCount("lasting", "Complete", LASTING);

        runShortTasks(BATCH);
        Usage before = Usage.of(client);
        runShortTasks(SHORT);
        Usage after = Usage.of(client);
        System.out.printf("idle: %s%nbefore %d short tasks: %s%nafter: %s%n", warm, SHORT, before, after);
        after.assertWithinATenthOf(before, "the client");
    }

    private void killAndRestartClient() {
        List<ProcessHandle> processes = client.program().descendants();
        client.program().kill();
        Instant began = Instant.now();
        client.start().program().awaitOutput("Ready at", 2);
        System.out.printf(
                "after kill -9, ready again in %d ms%n",
                Duration.between(began, Instant.now()).toMillis());
        assertThat(processes).allMatch(ProcessHandle::isAlive);
    }

    /** Leaves time for idle threads to end. */
    private void runShortTasks(int count) {
        for (int done = 0; done < count; done += BATCH) {
            String job = "short-" + batches++;
            submit(job, "batch", BATCH, SLEEP, "0");
            awaitCount(job, "Complete", BATCH);
        }
        Patiently.sleep(Duration.ofSeconds(25));
    }

    private void submit(String job, String type, int count, String command, String argument) {
        server.http()
                .put("/v1/jobs", """
                {"Job": {"ID": "%s", "Type": "%s", "TaskGroups": [{
                  "Name": "group", "Count": %d, "EphemeralDisk": {"SizeMB": 10}, "Tasks": [{
                    "Name": "task", "Driver": "raw_exec", "Config": {"command": "%s", "args": ["%s"]},
                    "Resources": {"CPU": 10, "MemoryMB": 12}, "LogConfig": {"MaxFiles": 1, "MaxFileSizeMB": 1}}]}]}}
                """.formatted(job, type, count, command, argument))
                .json();
    }

    private void awaitCount(String job, String status, int count) {
        Patiently.until(
                "%d of %s %s".formatted(count, job, status),
                () -> server.http()
                                .get("/v1/job/" + job + "/summary")
                                .at("/Summary/group/" + status)
                                .asInt()
                        == count);
    }

    /** The agent's children are the supervisors and the log pumps. */
    private double besideEachTask(String measure) {
        return ProcessHandle.of(client.program().pid())
                        .orElseThrow()
                        .children()
                        .mapToDouble(helper -> mebibytes(helper.pid(), measure))
                        .sum()
                / LASTING;
    }

    private static double mebibytes(long pid, String measure) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/smaps_rollup")).stream()
                            .filter(line -> line.startsWith(measure + ":"))
                            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                            .sum()
                    / 1024.0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
