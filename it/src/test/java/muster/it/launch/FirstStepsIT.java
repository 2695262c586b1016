package muster.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Ports;
import muster.it.support.Program;
import org.junit.jupiter.api.Test;

/** The commands of the README, as a newcomer types them. */
class FirstStepsIT {
    private static final String HELLO =
            Installed.CHECKOUT.resolve("conf/jobs/hello.nomad.hcl").toString();

    private final Path root = Installed.scratch("first-steps");

    private static void assertCtrlCLeavesNoProcess(Program program) {
        List<ProcessHandle> started = program.descendants();
        assertThat(started).isNotEmpty();

        // A test's children may have been born ignoring SIGINT, and SIGTERM takes the same path.
        program.signal("TERM");

        assertThat(program.awaitExit()).isZero();
        // One that nobody has reaped yet has no command any more.
        assertThat(started)
                .noneMatch(
                        process -> process.isAlive() && process.info().command().isPresent());
    }

    @Test
    void aDevAgentRunsTheExampleAndKeepsItsStateAcrossARestart() throws IOException {
        int http = Ports.free(6);
        Path ports = Files.writeString(
                root.resolve("ports.hcl"),
                "ports { http = %d, rpc = %d, consul = %d, serf = %d }".formatted(http, http + 1, http + 2, http + 3));
        String address = "-address=http://127.0.0.1:" + http;
        try (Program agent = new Program(
                root.resolve("log"), "agent", "-dev", "-config=" + ports, "-data-dir=" + root.resolve("data"))) {
            agent.start().awaitOutput("==> Ready at http://127.0.0.1:" + http, 1);

            Program.run(0, "job", "run", address, HELLO);
            assertThat(Program.run(0, "alloc", "logs", address, "-job", "hello"))
                    .contains("Hello from hello.greeters");
            assertCtrlCLeavesNoProcess(agent);

            agent.start().awaitOutput("==> Ready at", 2);
            assertThat(Program.run(0, "job", "status", address)).contains("hello");
            assertThat(Program.run(0, "audit", "log", address, "-entity", "job/default/hello"))
                    .contains("version 0 registered");
            assertCtrlCLeavesNoProcess(agent);
        }
    }

    @Test
    void aLocalClusterRunsTheExampleAndStopsWhole() {
        int port = Ports.free(1100);
        String address = "-address=http://127.0.0.1:" + port;
        try (Program cluster =
                new Program(root.resolve("log"), "cluster", "-servers=2", "-clients=1", "-port=" + port)) {
            cluster.start().awaitOutput("Ctrl-C", 1);
            assertThat(cluster.output())
                    .contains("export NOMAD_ADDR=http://127.0.0.1:%d CONSUL_HTTP_ADDR=127.0.0.1:%d"
                            .formatted(port + 1000, port + 1005));
            Program.run(0, "kv", "put", "-http-addr=127.0.0.1:" + (port + 1005), "colour", "red");

            Program.run(0, "job", "run", address, HELLO);

            assertThat(Program.run(0, "server", "members", address).lines())
                    .filteredOn(line -> line.contains("alive"))
                    .hasSize(2);
            assertCtrlCLeavesNoProcess(cluster);
        }
    }

    @Test
    void aPortInUseEndsTheStartWithOneLine() throws IOException {
        int http = Ports.free(4);
        try (ServerSocket taken = new ServerSocket(http + 2, 1, InetAddress.getLoopbackAddress());
                Agent server = Agent.server(root, "server", http, List.of("127.0.0.1:" + Ports.free()), "")) {
            assertThat(server.start().program().awaitExit()).isOne();
            assertThat(server.program().output().lines())
                    .filteredOn(line -> line.startsWith("Error") || line.startsWith("\tat "))
                    .singleElement()
                    .asString()
                    .contains(String.valueOf(taken.getLocalPort()));
        }
    }
}
