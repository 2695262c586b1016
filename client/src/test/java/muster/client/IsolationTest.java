package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.SampleRuntimes.limited;
import static muster.client.SampleRuntimes.mounting;
import static muster.client.SampleRuntimes.need;
import static muster.client.SampleRuntimes.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import muster.client.cgroup.Cgroups;
import muster.client.os.UnixUser;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.node.DriverInfo;
import muster.protocol.node.HostVolume;
import muster.protocol.spec.TaskSpec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pcollections.TreePMap;

/** The exec and java drivers, cgroups and host volumes, on the real kernel. */
class IsolationTest extends NodeFixture {
    private static final String HOLDS_64_MB = "x=0123456789abcdef; for i in $(seq 22); do x=$x$x; done";

    @TempDir
    Path volume;

    @BeforeAll
    static void requireRoot() {
        need(UnixUser.agentIsRoot(), "root");
    }

    @Override
    ClientSettings settings() {
        RuntimeSettings runtime = SampleRuntimes.usual()
                .with(
                        RuntimeSettings::hostVolumes,
                        TreePMap.singleton("store", new HostVolume(volume.toString(), false)));
        return settings(home, List.of(server.address()), gc, meta, "raw_exec,exec,java", runtime);
    }

    @BeforeEach
    void requireIsolation() throws IOException {
        DriverInfo exec = cluster.view().node(nodeId).info().drivers().get("exec");
        need(exec.healthy(), "the exec driver, which is off: " + exec.description());
        Files.setPosixFilePermissions(volume, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    private static TaskSpec exec(String script) {
        return task("exec", script, "");
    }

    private String problem(String id) {
        return state(id, "main").events().stream().map(TaskEvent::message).collect(Collectors.joining("\n"));
    }

    @Test
    void aTaskSeesOnlyItsOwnFilesAndProcessesAndHasOneCapability() throws IOException {
        String id = run(batch(exec("""
                id -un; pwd; echo $NOMAD_TASK_DIR; ls %s 2>/dev/null || echo hidden; echo /proc/[0-9]*
                touch /usr/x 2>/dev/null || echo sealed; grep -E 'CapEff|NoNewPrivs' /proc/self/status
                readlink /proc/self/ns/ipc; echo kept >/alloc/data/file; echo mine >/local/file; echo end >/dev/stdout
                """.formatted(volume))), COMPLETE);

        assertThat(output(id))
                .startsWith("nobody\n/\n/local\nhidden\n/proc/1 /proc/2\nsealed\n")
                .contains("CapEff:\t0000000000000400\n", "NoNewPrivs:\t1\n", "end\n")
                .doesNotContain(
                        Files.readSymbolicLink(Path.of("/proc/self/ns/ipc")).toString());
        assertThat(file(id, "alloc/data/file")).hasContent("kept");
        assertThat(file(id, "main/local/file")).hasContent("mine");
        assertThat(file(id, "main/usr")).as("no mount shows on the host").isEmptyDirectory();
    }

    @Test
    void theLoaderObeysATasksVariablesOnlyInTheTask() throws IOException {
        TaskSpec task = exec("true").with(TaskSpec::env, TreePMap.singleton("LD_PRELOAD", "/absent.so"));
        String id = run(batch(task), COMPLETE);

        assertThat(Files.readAllLines(file(id, "alloc/logs/main.stderr.0")))
                .singleElement()
                .asString()
                .contains("/absent.so");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exec", "raw_exec"})
    void aTaskIsKilledAtItsMemoryLimitEvenWithNoAgent(String driver) throws IOException {
        run(batch(limited(task(driver, HOLDS_64_MB, ""), 512)), COMPLETE);
        String id = run(batch(limited(task(driver, awaiting("go") + "; " + HOLDS_64_MB, ""), 32)), RUNNING);

        agent.close();
        touch(id, "go");
        eventually(() -> assertThat(home.resolve("client/allocations/" + id + "/runs/main.1/exit"))
                .exists());
        startAgent();

        assertThat(events(reaches(id, FAILED), "main", "Terminated").get(0).details())
                .containsEntry("exit_code", "137")
                .containsEntry("signal", "9")
                .containsEntry("oom_killed", "true");
    }

    @Test
    void aDaemonThatHidesIsKilledWithItsTaskAndTheCgroupGoes() throws IOException {
        String id = run(batch(Jobs.task("(env -i setsid sleep 600 & echo $!); echo up; " + IDLE)), RUNNING);
        int daemon = pids(id).get(0);
        assertThat(Files.readString(Path.of("/proc/" + daemon + "/cgroup"))).contains(id);

        stop(id);
        reaches(id, COMPLETE);

        assertThat(alive(daemon)).isFalse();
        try (Cgroups cgroups = Cgroups.open("")) {
            assertThat(cgroups.of(id + "/main.1").folders()).noneMatch(Files::exists);
        }
    }

    @Test
    void anIsolatedTaskGetsSignalsThatItDoesNotHandle() {
        String id = run(batch(exec("exec sleep 600")), RUNNING);

        stop(id);

        assertThat(exitCodes(reaches(id, COMPLETE))).containsExactly("130");
    }

    @Test
    void aHostVolumeOutlivesItsTaskAndCanBeReadOnly() throws IOException {
        run(mounting(exec("echo kept > /local/data/file"), "${NOMAD_TASK_DIR}/data", false), COMPLETE);
        String reader = run(
                mounting(exec("cat /etc/app/file; id -un; echo changed > /etc/app/file"), "/etc/app", true), FAILED);

        assertThat(output(reader)).isEqualTo("kept\nnobody\n");
        assertThat(volume.resolve("file")).hasContent("kept");
    }

    @Test
    void aLinkInPlaceOfAMountPointLeadsNowhereOnTheHost(@TempDir Path outside) throws IOException {
        String script = "[ -L /deep ] && exec test -e /deep/data/mark; mv /deep /old; ln -s %s /deep; exit 1";
        Files.createFile(volume.resolve("mark"));
        TaskSpec task = exec(script.formatted(outside)).with(TaskSpec::restartPolicy, Jobs.restarts(1));

        assertThat(exitCodes(run(mounting(task, "/deep/data", false), COMPLETE)))
                .containsExactly("1", "0");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void whatCannotRunIsRefusedWithItsCause() {
        assertThat(problem(run(batch(exec("true").with(TaskSpec::user, "root")), FAILED)))
                .contains("user.denylist");
        assertThat(problem(run(batch(task("exec", "true", "'cap_add': ['sys_admin']")), FAILED)))
                .contains("sys_admin", "allow_caps");
        assertThat(problem(run(batch(task("exec", "", "'command': '/opt/absent'")), FAILED)))
                .contains("/opt/absent", "chroot_env");
        assertThat(problem(run(batch(task("exec", "", "'work_dir': '/absent'")), FAILED)))
                .contains("work_dir /absent");
    }

    @Test
    void javaRunsWithAHeapThatFitsItsLimit() throws IOException {
        Files.writeString(volume.resolve("Hello.java"), """
                class Hello {
                    public static void main(String[] args) {
                        System.out.println(System.getProperty("greeting") + " " + args[0] + " " + (Runtime.getRuntime().maxMemory() < 300 << 20));
                        System.exit(5);
                    }
                }""");
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "--release", "11", volume + "/Hello.java"))
                .isZero();
        TaskSpec task = limited(task("java", "", ""), 300).with(TaskSpec::config, SampleRuntimes.config("""
                'class': 'Hello', 'class_path': '/app', 'jvm_options': ['-Dgreeting=hello'], 'args': ['${NOMAD_TASK_NAME}']"""));

        String id = run(mounting(task, "/app", true), FAILED);

        assertThat(output(id)).isEqualTo("hello main true\n");
        assertThat(exitCodes(id)).containsExactly("5");
        assertThat(cluster.view().node(nodeId).info().attributes()).containsKey("driver.java.version");
    }
}
