package muster.cli.alloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import muster.cli.FakeAgent.Ran;
import muster.cli.Main;
import muster.cli.config.ClientConfig;
import muster.cli.config.Configs;
import muster.cli.terminal.Terminal;
import muster.client.ClientAgent;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Action;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands that reach into a task, against two real clients and a server's real ports over a cluster in memory. */
class InsideTasksTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final String SCRIPT =
            "trap 'echo hangup' HUP; seq 20 >local/numbers; echo up; while :; do sleep 0.05; done";
    private static final MemoryCluster CLUSTER = new MemoryCluster();

    @TempDir
    static Path home;

    private static HttpServer server;
    private static ClientAgent worker;
    private static ClientAgent locked;
    private static String id;

    enum Way {
        SERVER,
        ITS_OWN_CLIENT,
        ANOTHER_CLIENT;

        int port() {
            return this == SERVER
                    ? server.httpAddress().getPort()
                    : (this == ITS_OWN_CLIENT ? worker : locked)
                            .httpAddress()
                            .orElseThrow()
                            .getPort();
        }
    }

    @BeforeAll
    static void start() throws IOException {
        server = HttpServer.start(HttpSettings.at(ANY_PORT, ANY_PORT), CLUSTER);
        worker = client("worker", false);
        locked = client("locked", true);
        id = place("shop", worker);
    }

    private static ClientAgent client(String name, boolean disableExec) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        String configuration = """
                name = "%s"
                data_dir = "%s"
                ports { http = %d }
                client {
                  enabled = true
                  servers = ["127.0.0.1:%d"]
                  network_interface = "lo"
                  disable_remote_exec = %s
                  options = { "driver.allowlist" = "raw_exec" }
                }
                plugin "raw_exec" { config { enabled = true } }
                """.formatted(
                        name, home.resolve(name), port, server.rpcAddress().getPort(), disableExec);
        ClientAgent client = ClientAgent.start(ClientConfig.settings(Configs.agent(configuration), home.resolve(name)));
        client.registered().orTimeout(60, TimeUnit.SECONDS).join();
        return client;
    }

    private static String place(String name, ClientAgent client) {
        JobSpec plain = SampleJobs.withCommand(SampleJobs.service(name, 1), "/bin/sh", "-c", SCRIPT);
        TaskSpec task = SampleJobs.task(plain)
                .with(
                        TaskSpec::actions,
                        List.of(new Action("count", "/bin/sh", List.of("-c", "wc -l <local/numbers"))));
        JobSpec job = SampleJobs.editGroup(plain, group -> group.with(GroupSpec::tasks, List.of(task)));
        CLUSTER.register(job);
        String placed = CLUSTER.place(JobId.of(job), client.nodeId(), 0).id();
        await(() -> CLUSTER.view().allocation(placed).clientStatus() == ClientStatus.RUNNING);
        await(() -> log(placed).equals("up\n"));
        return placed;
    }

    @AfterAll
    static void stop() {
        for (ClientAgent client : List.of(worker, locked)) {
            client.stopTasks();
            client.close();
        }
        server.close();
    }

    private static void await(BooleanSupplier condition) {
        Instant deadline = Instant.now().plusSeconds(60);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).isBefore(deadline);
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    private static Ran run(Way way, String input, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                Map.of("NOMAD_ADDR", "127.0.0.1:" + way.port()),
                false);
        int code = Main.run(terminal, List.of(words));
        return new Ran(code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    private static Ran muster(String... words) {
        return run(Way.SERVER, "", words);
    }

    private static String log(String allocation) {
        return muster("alloc", "logs", allocation).out();
    }

    @ParameterizedTest
    @EnumSource
    void execCarriesInputBothOutputsAndTheExitCode(Way way) {
        String input = "0123456789\n".repeat(200_000);

        Ran ran = run(way, input, "alloc", "exec", id, "/bin/sh", "-c", "cat; echo $NOMAD_JOB_ID >&2; exit 42");

        assertThat(ran.err()).isEqualTo("shop\n");
        assertThat(ran.code()).isEqualTo(42);
        assertThat(ran.out().equals(input)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void anActionRunsByItsName(Way way) {
        assertThat(run(way, "", "action", "-job", "shop", "count")).isEqualTo(new Ran(0, "20\n", ""));
        assertThat(run(way, "", "job", "action", "-job", "shop", "-alloc", id, "cuont")
                        .err())
                .contains("no such action", "-task main count");
    }

    @Test
    void theWordsAfterTheAllocationAreTheCommandsOwn() {
        assertThat(muster("alloc", "exec", "--i=false", "-job", "shop", "echo", "--all", "-t", "--", "-help", "\"é\"")
                        .out())
                .isEqualTo("--all -t -- -help \"é\"\n");
        assertThat(muster("alloc", "exec", id, "--", "echo", "--x").out()).isEqualTo("--x\n");
    }

    @Test
    void aClientThatDisablesExecSaysSo() {
        String guarded = place("vault", locked);

        assertThat(List.of(muster("alloc", "exec", guarded, "true"), muster("action", "-job", "vault", "count")))
                .allSatisfy(ran -> assertThat(ran.err()).contains("disable_remote_exec"))
                .allMatch(ran -> ran.code() == 1);
    }

    @ParameterizedTest
    @EnumSource
    void fsListsFoldersAndPrintsFiles(Way way) {
        assertThat(run(way, "", "alloc", "fs", id).out()).containsSubsequence("Mode", "alloc/", "main/");
        assertThat(run(way, "", "alloc", "fs", "-n", "2", id, "main/local/numbers")
                        .out())
                .isEqualTo("19\n20\n");
        assertThat(run(way, "", "alloc", "fs", "-stat", id, "main/local/numbers")
                        .out())
                .contains("51 B");
        assertThat(run(way, "", "alloc", "fs", "-stat", "-json", id, "main/local/numbers")
                        .out())
                .contains("\"Size\": 51");
        assertThat(run(way, "", "alloc", "fs", id, "main/secrets").err()).contains("prohibited");
    }

    @Test
    void statsAndChecksAreShownForPeople() {
        assertThat(muster("alloc", "stats", id).out()).containsPattern("main +\\d+/\\d+ MHz .* MiB/\\d+ MiB");
        assertThat(muster("alloc", "status", "-stats", id).out()).containsSubsequence("Resource Usage", "main");
        assertThat(muster("alloc", "checks", id).out()).contains("no checks");
    }

    @Test
    void signalAndRestartReachTheTask() {
        String own = place("restless", worker);

        assertThat(muster("alloc", "signal", "-s", "HUP", own).code()).isZero();
        await(() -> log(own).equals("up\nhangup\n"));
        assertThat(muster("alloc", "restart", own, "main").code()).isZero();
        await(() -> log(own).equals("up\nhangup\nup\n"));

        assertThat(muster("alloc", "signal", "-s", "NOPE", own).err()).contains("NOPE");
    }
}
