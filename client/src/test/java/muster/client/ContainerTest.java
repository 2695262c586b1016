package muster.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static muster.client.Eventually.eventually;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.PrivateHost.IMAGE;
import static muster.client.PrivateHost.REGISTRY;
import static muster.client.SampleRuntimes.limited;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.client.driver.ExecSession;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.docker.DockerDriver;
import muster.client.driver.docker.DockerSettings;
import muster.client.os.ExitWatcher;
import muster.client.os.ProcessTable;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Lifecycle;
import org.junit.jupiter.api.Test;

/** The docker driver, on a real engine. */
class ContainerTest extends EngineFixture {
    private static String counted(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(n -> n + "\n").collect(Collectors.joining());
    }

    private Path runFolder(String id) {
        return home.resolve("client/allocations/" + id + "/runs/main.1");
    }

    @Test
    void aContainerGetsWhatItsTaskAsksForAndIsRemovedAfterwards() throws IOException {
        String script = """
                echo $FROM_IMAGE $NOMAD_TASK_DIR $(pwd) $(hostname) $(id -u) $(id -G) $(ulimit -n); grep CapBnd /proc/self/status
                grep -c 10.1.1.1 /etc/hosts /etc/resolv.conf; echo kept >/local/file; echo kept >/secrets/file
                cat /sys/class/net/eth0/address >/local/mac
                touch /scratch/file; touch /sealed/file 2>/dev/null || echo sealed; printf oops >&2; exit 137""";
        TaskSpec task = container(script, """
                'work_dir': '/bin', 'hostname': 'box', 'cap_drop': ['all'], 'cap_add': ['CHOWN'], 'group_add': ['77'],
                'ulimit': {'nofile': '500:600', 'nproc': 500}, 'volumes': ['local:/sealed:ro'], 'extra_hosts': ['db:10.1.1.1'],
                'dns_servers': ['10.1.1.1'], 'mount': [{'type': 'tmpfs', 'target': '/scratch'}], 'cpu_hard_limit': true,
                'mac_address': '02:42:ac:11:00:09'""");
        String id = place(batch(task.with(TaskSpec::user, "1234:55")));
        String greedy =
                place(batch(limited(container("x=0123456789abcdef; for i in $(seq 22); do x=$x$x; done", ""), 32)));

        assertThat(output(reaches(id, FAILED)))
                .as(messages(id))
                .isEqualTo(
                        "yes /local /bin box 1234 55 77 500\nCapBnd:\t0000000000000001\n/etc/hosts:1\n/etc/resolv.conf:1\nsealed\n");
        assertThat(Files.readString(file(id, "alloc/logs/main.stderr.0"))).isEqualTo("oops");
        assertThat(file(id, "main/local/file")).hasContent("kept");
        assertThat(file(id, "main/local/mac")).hasContent("02:42:ac:11:00:09");
        assertThat(messages(id)).contains("Exit Code: 137\n");
        assertThat(exitCodes(reaches(greedy, FAILED))).containsExactly("137");
        assertThat(host.podman("ps", "--all")).doesNotContain(id, greedy);
        assertThat(cluster.view().node(nodeId).info().attributes())
                .containsEntry("driver.docker.bridge_ip", "10.88.0.1");
    }

    @Test
    void noLineIsLostOrRepeatedWhenTheAgentIsAwayEvenIfTheTaskEndsMeanwhile() throws IOException {
        String script = "seq 1 300; %s; seq 301 600; touch /alloc/done; %s; seq 601 900; exit 7"
                .formatted(awaiting("a"), awaiting("b"));
        String id = place(batch(container(script, "")));
        String terminal = place(batch(container("echo one; " + awaiting("a") + "; echo two", "'tty': true")));
        prints(id, "300\n");
        prints(terminal, "one");

        agent.close();
        touch(id, "a");
        touch(terminal, "a");
        eventually(() -> assertThat(file(id, "alloc/done")).exists());
        startAgent();
        prints(id, "600\n");
        agent.close();
        touch(id, "b");
        host.podman("wait", "main-" + id);
        startAgent();

        assertThat(exitCodes(reaches(id, FAILED))).containsExactly("7");
        assertThat(output(id)).isEqualTo(counted(1, 900));
        assertThat(output(reaches(terminal, COMPLETE))).isEqualTo("one\r\ntwo\r\n");
    }

    @Test
    void aTaskOutlivesItsEngineAndAStopThatWasAskedMeanwhileArrives() throws IOException {
        String script =
                "trap 'echo bye; exit 0' TERM; echo $NOMAD_PORT_web >/local/index.html; httpd -p 8080 -h /local; echo up; ";
        String id = placeWithPort(batch(container(script + Jobs.IDLE, "'ports': ['web']")), 20_100);
        prints(id, "up\n");
        assertThat(host.fetch(20_100)).endsWith("8080\n");

        host.stopEngine();
        restartAgent();
        eventually(() -> assertThat(cluster.view()
                        .node(nodeId)
                        .info()
                        .drivers()
                        .get("docker")
                        .description())
                .contains("no container engine answers at " + host.socket()));
        stop(id);
        eventually(() -> assertThat(story(id, "main")).contains("Killing"));
        host.startEngine();

        assertThat(exitCodes(reaches(id, COMPLETE))).containsExactly("0");
        assertThat(output(id)).isEqualTo("up\nbye\n");
    }

    @Test
    void commandsRunInsideAndUsageIsCounted() throws IOException {
        String id = run(batch(container("echo mark >/file; echo up; " + UNTIL_STOPPED, "")), RUNNING);
        prints(id, "up\n");
        try (ExitWatcher exits = new ExitWatcher();
                DockerDriver driver = new DockerDriver(settings().runtime().docker(), home, exits)) {
            TaskHandle task = driver.recover(new Run(id, runFolder(id))).orElseThrow();
            assertThat(task.usage(ProcessTable.scan()).residentBytes()).isPositive();

            try (ExecSession piped =
                    task.exec(List.of("sh", "-c", "cat /file -; echo $NOMAD_TASK_NAME >&2; exit 4"), null)) {
                piped.stdin().write("typed".getBytes(UTF_8));
                piped.stdin().close();
                assertThat(piped.stdout()).hasContent("mark\ntyped");
                assertThat(piped.stderr()).hasContent("main");
                assertThat(piped.exit()).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(4);
            }
            try (ExecSession shell =
                    task.exec(List.of("sh", "-c", "read go; stty size"), new ExecSession.Size(31, 99))) {
                shell.stdin().write('\n');
                assertThat(new String(shell.stdout().readAllBytes(), UTF_8)).contains("31 99");
            }
            try (ExecSession abandoned = task.exec(List.of("sh", "-c", "echo; exec sleep 654"), null)) {
                assertThat(abandoned.stdout().read()).isEqualTo('\n');
            }
            eventually(() -> assertThat(host.podman("top", "main-" + id)).doesNotContain("654"));
        }
    }

    @Test
    void anImageIsPulledWithItsLoginOrLoadedAndCollectedWithStrayContainers() throws IOException {
        host.startRegistry();
        String image = REGISTRY + "/team/app:1";
        host.podman("import", "-q", "--change=ENV=PATH=/bin", "image.tar", image);
        host.podman("push", "-q", "--creds=ann:secret", image);
        host.podman("tag", image, "localhost/saved:1");
        host.podman("save", "-q", "-o", home + "/saved.tar", "localhost/saved:1");
        host.podman("rmi", image, "localhost/saved:1");
        String login = "'image': '%s', 'auth': [{'username': 'ann', 'password': '%s'}]";

        String refused = run(batch(SampleRuntimes.task("docker", "true", login.formatted(image, "wrong"))), FAILED);
        String id =
                run(batch(SampleRuntimes.task("docker", "echo pulled", login.formatted(image, "secret"))), COMPLETE);

        assertThat(messages(refused)).contains("Failed to pull " + image).containsPattern("(?i)unauthorized|password");
        assertThat(messages(id)).contains("Downloading image");
        assertThat(output(id)).isEqualTo("pulled\n");

        TaskSpec fetch =
                Jobs.hook("fetch", Lifecycle.Hook.PRESTART, false, "cp " + home + "/saved.tar $NOMAD_ALLOC_DIR");
        String saved = "'image': 'localhost/saved:1', 'load': '../../alloc/saved.tar'";
        assertThat(output(run(batch(fetch, SampleRuntimes.task("docker", "echo loaded", saved)), COMPLETE)))
                .isEqualTo("loaded\n");
        host.podman("untag", "localhost/saved:1", "localhost/saved:1");

        host.podman("create", "--name=stray", "--label=muster.owner=" + runFolder("gone"), IMAGE, "true");
        host.podman("create", "--name=foreign", "--label=muster.owner=/another/client", IMAGE, "true");
        docker = docker.with(
                DockerSettings::cleanup,
                new DockerSettings.Cleanup(true, true, Duration.ofMillis(1), true, Duration.ofMillis(1)));
        restartAgent();
        eventually(() ->
                assertThat(host.podman("images")).doesNotContain("team/app").contains("busybox"));
        eventually(() ->
                assertThat(host.podman("ps", "--all")).doesNotContain("stray").contains("foreign"));
    }

    @Test
    void whatTheClientDoesNotAllowFailsTheTaskForGood() {
        String id = run(
                batch(container("true", "'privileged': true").with(TaskSpec::restartPolicy, Jobs.restarts(3))), FAILED);

        assertThat(messages(id)).contains("allow_privileged").doesNotContain("restarting");
    }
}
