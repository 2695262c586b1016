package muster.client;

import static muster.client.Jobs.batch;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.logs.LogFiles;
import muster.client.os.ProcessId;
import muster.client.os.Signal;
import muster.client.os.UnixUser;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.PortClaim;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.Lineage;
import muster.protocol.node.Capacity;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.DispatchPayload;
import muster.protocol.spec.task.LogConfig;
import org.junit.jupiter.api.Test;

class TaskSurroundingsTest extends NodeFixture {

    @Test
    void theEnvironmentDescribesTheTaskAndIsInterpolated() throws IOException {
        JobSpec job = SampleJobs.withCommand(batch(task("")), "env")
                .withMeta(Map.of("team-name", "core", "where", "${node.datacenter}"));
        for (Map.Entry<String, String> variable : Map.of(
                        "WHERE", "${node.unique.name}/${meta.rack}/${attr.kernel.name}/${NOMAD_META_team-name}",
                        "URL", "http://${NOMAD_ADDR_web}/${unknown}",
                        "dotted.name", "kept",
                        "IFS", "x")
                .entrySet()) {
            job = SampleJobs.withEnv(job, variable.getKey(), variable.getValue());
        }
        Claim claim = new Claim(new Capacity(100, 64, 10), List.of(new PortClaim("web", "127.0.0.1", 20_080, 80)));

        String id = reaches(place(job, claim, null, null), COMPLETE);

        assertThat(output(id).lines())
                .contains(
                        "WHERE=worker/r7/linux/core",
                        "URL=http://127.0.0.1:20080/${unknown}",
                        "dotted.name=kept",
                        "IFS=x",
                        "NOMAD_ALLOC_ID=" + id,
                        "NOMAD_ALLOC_INDEX=0",
                        "NOMAD_TASK_NAME=main",
                        "NOMAD_DC=dc1",
                        "NOMAD_CPU_LIMIT=100",
                        "NOMAD_PORT_web=80",
                        "NOMAD_HOST_PORT_web=20080",
                        "NOMAD_META_TEAM_NAME=core",
                        "NOMAD_META_where=dc1",
                        "NOMAD_TASK_DIR=" + file(id, "main/local").toRealPath())
                .noneMatch(line -> line.startsWith("E0="));
    }

    @Test
    void argumentsStayData() throws IOException {
        List<String> awkward = List.of("two  words", "$(echo no)", "*", "'\"\\", "", "-x", "a=b", "é\n;");
        JobSpec job = SampleJobs.withCommand(
                batch(task("")),
                "printf",
                Stream.concat(Stream.of("[%s]"), awkward.stream()).toArray(String[]::new));

        assertThat(output(run(job, COMPLETE))).isEqualTo("[" + String.join("][", awkward) + "]");
    }

    @Test
    void aTaskInheritsNoDescriptorAndNoSignalSetting() throws IOException {
        String id = run(batch(task("ls /proc/$$/fd; exec grep -E 'Sig(Blk|Ign)' /proc/self/status")), COMPLETE);

        assertThat(output(id)).isEqualTo("0\n1\n2\nSigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
    }

    @Test
    void aDispatchPayloadIsDeliveredAndMayBeTheProgram() throws IOException {
        JobSpec parent = SampleJobs.withCommand(
                batch(task("").with(TaskSpec::dispatchPayload, new DispatchPayload("in/a=b"))), "in/a=b");
        JobSpec child = parent.asChild(parent.id() + "/dispatch-1", Map.of());
        Lineage lineage = new Lineage(JobId.of(parent), true, Bytes.utf8("#!/bin/sh\necho $NOMAD_JOB_PARENT_ID\n"), "");
        cluster.must(new JobCommand.Launch(child, lineage, cluster.newId()));

        String id = place(
                cluster.view().currentVersion(JobId.of(child)),
                new Claim(new Capacity(1, 1, 1), List.of()),
                null,
                null);

        assertThat(output(reaches(id, COMPLETE))).isEqualTo(parent.id() + "\n");
    }

    @Test
    void aTaskRunsAsItsUser() throws IOException {
        assumeTrue(UnixUser.agentIsRoot(), "only root can become another user");
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx--x--x"));

        String id = run(
                batch(task("touch local/a secrets/b ../alloc/data/c && id -un && echo $USER")
                        .with(TaskSpec::user, "nobody")),
                COMPLETE);

        assertThat(output(id)).isEqualTo("nobody\nnobody\n");
    }

    @Test
    void logsRotateAndReadBackInOrder() throws IOException {
        String id = run(batch(task("seq 700000").with(TaskSpec::logConfig, new LogConfig(2, 1, false))), COMPLETE);

        assertThat(LogFiles.of(file(id, "alloc/logs"), "main", "stdout").sizes())
                .containsOnlyKeys(3L, 4L);
        String logs = "/v1/client/fs/logs/" + id + "?task=main&type=stdout&plain=true";
        String all = IntStream.rangeClosed(1, 700_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
        assertThat(get(logs).text().equals(all.substring(3 << 20))).isTrue();
        assertThat(get(logs + "&origin=end&offset=1000000").text().equals(all.substring(all.length() - 1_000_000)))
                .isTrue();
    }

    @Test
    void disabledLogsLeaveNoFile() {
        String id = run(batch(task("echo lost").with(TaskSpec::logConfig, new LogConfig(1, 1, true))), COMPLETE);

        assertThat(file(id, "alloc/logs")).isEmptyDirectory();
    }

    @Test
    void aKilledLogPumpIsReplacedWithoutLosingALine() throws IOException {
        String id = place(batch(task("echo before; " + Jobs.awaiting("go") + "; echo after")));
        prints(id, "before");
        ProcessId pump = ProcessId.load(file(id, ".muster/main/stdout.pump")).orElseThrow();

        pump.send(Signal.SIGKILL);
        Eventually.eventually(() -> assertThat(pump.isAlive()).isFalse());
        touch(id, "go");

        reaches(id, COMPLETE);
        assertThat(get("/v1/client/fs/logs/" + id + "?task=main&type=stdout&plain=true")
                        .text())
                .isEqualTo("before\nafter\n");
    }
}
