package muster.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import muster.cli.FakeAgent;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.config.LogLevel;
import muster.cli.process.Logging;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.protocol.agent.Diagnostics;
import muster.protocol.control.MemoryCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's commands against a real HTTP server, which describes this JVM. */
@Timeout(120)
class DiagnosisTest {
    private static final Logger LOG = LoggerFactory.getLogger(DiagnosisTest.class);
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    private final AtomicBoolean allowsProfiles = new AtomicBoolean(true);
    private final ProcessDiagnostics diagnostics = new ProcessDiagnostics(
            () -> new Diagnostics.Facts("WARN", ".", false, new Diagnostics.OwnNode("own-node", "")),
            allowsProfiles::get);
    private final HttpServer server = HttpServer.start(
            HttpSettings.at(ANY_PORT, ANY_PORT), new MemoryCluster(), call -> new CompletableFuture<>(), diagnostics);
    private final String address = "http://127.0.0.1:" + server.httpAddress().getPort();
    private final Api api = new Api(address, "", null, "-address");

    /** The level belongs to the JVM, where an earlier test may have started an agent. */
    @BeforeEach
    void logOnlyWarnings() {
        Logging.apply(LogLevel.WARN, false);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private FakeAgent.Ran muster(String line) {
        return shell.withVariable("NOMAD_ADDR", address).run(line.split(" ", -1));
    }

    private static String next(Diagnostics.Output output) {
        return new String(output.next().join().orElseThrow().toArray(), StandardCharsets.UTF_8);
    }

    private Diagnostics.Output monitor(String level) {
        return diagnostics.open(
                "monitor", name -> Map.of("log_level", level, "plain", "true").getOrDefault(name, ""));
    }

    @Test
    void aMonitorHearsItsOwnLevelAndLeavesNothingBehind() throws IOException, InterruptedException {
        Route route = Route.parse(
                "/v1/agent/monitor?log_level=DEBUG&log_json=true&plain=true&log_include_location=true&server_id=leader");
        try (Diagnostics.Output quiet = monitor("info");
                BufferedReader log =
                        new BufferedReader(new InputStreamReader(api.stream(route), StandardCharsets.UTF_8))) {
            LOG.debug("a \"quoted\"\ndetail");
            LOG.info("news");

            JsonNode line = Json.parse(
                    log.lines()
                            .filter(each -> each.contains("detail"))
                            .findFirst()
                            .orElseThrow(),
                    "the line");
            assertThat(line.get("@message").asText()).isEqualTo("a \"quoted\"\ndetail");
            assertThat(line.get("@level").asText()).isEqualTo("debug");
            assertThat(line.get("@caller").asText()).startsWith("DiagnosisTest.java:");
            assertThat(next(quiet)).contains("INFO  DiagnosisTest: news").doesNotContain("detail");
        }
        while (LOG.isInfoEnabled()) {
            // The JDK may read on for a while before it hangs up, if there is something to read.
            LOG.info("anyone there?");
            Thread.sleep(20);
        }
    }

    @Test
    void aSlowReaderLosesLinesAndIsToldHowMany() {
        try (Diagnostics.Output slow = monitor("info")) {
            for (int line = 0; line < 5; line++) {
                LOG.info("{}", "x".repeat(LogMonitor.MOST_UNREAD_CHARACTERS / 3));
            }
            assertThat(next(slow)).hasLineCount(3).contains("dropped 3 lines");
        }
    }

    @Test
    void monitorsAreLimitedUntilOneLeaves() {
        List<Diagnostics.Output> all = Stream.generate(() -> monitor("error"))
                .limit(ProcessDiagnostics.MOST_MONITORS)
                .toList();
        assertThat(muster("monitor").err()).contains("16 readers", "429");
        all.forEach(Diagnostics.Output::close);
        monitor("error").close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            monitor -log-level=loud                             | log_level must be
            monitor -server-id=nobody                           | server "nobody" not found
            operator api /v1/agent/pprof/nothing                | there is no profile
            operator api /v1/agent/pprof/profile?seconds=601    | up to 600
            operator api /v1/agent/host?node_id=a&server_id=b   | not both
            operator debug -duration=soon                       | -duration must be a duration
            operator debug -node-id=ffff                        | no client's id starts with
            operator raft remove-peer                           | either -peer-id or -peer-address
            operator root keyring rotate -now -prepublish=1h    | not both
            operator scheduler set-config -check-index=99       | nothing was changed
            operator snapshot inspect pom.xml                   | not a snapshot
            operator snapshot restore absent.snap               | no such file
            """)
    void badInputIsOneLine(String line, String explanation) {
        FakeAgent.Ran ran = muster(line);

        assertThat(ran.code()).isOne();
        assertThat(ran.err()).hasLineCount(1).contains(explanation);
    }

    @Test
    void profilesAreTheJvmsOwnAndCanBeTurnedOff(@TempDir Path folder) throws IOException {
        assertThat(muster("operator api /v1/agent/pprof/goroutine?debug=2").out())
                .contains("Full thread dump", "DiagnosisTest");
        assertThat(muster("operator api /v1/agent/pprof/heap?gc=1").out()).contains("#instances", "java.lang.String");
        Path file = folder.resolve("trace.jfr");
        try (InputStream recording = api.stream(Route.parse("/v1/agent/pprof/trace?seconds=2"))) {
            Files.copy(recording, file);
        }
        assertThat(RecordingFile.readAllEvents(file))
                .map(event -> event.getEventType().getName())
                .isNotEmpty()
                .doesNotContain("jdk.InitialEnvironmentVariable", "jdk.JVMInformation", "jdk.SystemProcess");

        allowsProfiles.set(false);
        assertThat(muster("operator api /v1/agent/pprof/heap").err()).contains("enable_debug", "403");
    }

    @Test
    void neitherTheEnvironmentNorTheArgumentsGiveSecretsAway() throws IOException {
        assertThat(HostReport.take(Map.of("PATH", "/bin", "DSN", "hunter2"), ".")
                        .toString())
                .contains("/bin", "DSN")
                .doesNotContain("hunter2");
        assertThat(Profiles.withoutSecrets(List.of("-Ddb.password=hunter2", "-consul-token", "hunter2", "-dev")))
                .containsExactly("-Ddb.password=<redacted>", "-consul-token", "<redacted>", "-dev");
    }

    @Test
    void anAgentWithBothRolesDescribesBoth() {
        assertThat(muster("agent-info").out()).containsPattern("leader += true").contains("node_id = own-node");
        assertThat(api.get(Route.of("agent", "health")).json().fieldNames())
                .toIterable()
                .containsExactly("client", "server");
    }

    @Test
    void pausingTheBrokerKeepsTheOtherSettings() {
        assertThat(muster("operator scheduler set-config -scheduler-algorithm=spread -preempt-system-scheduler=false")
                        .code())
                .isZero();
        assertThat(muster("operator scheduler set-config -pause-eval-broker=true")
                        .code())
                .isZero();

        assertThat(muster("operator scheduler get-config").out())
                .containsPattern("Algorithm += spread")
                .containsPattern("Pause Eval Broker += true")
                .containsPattern("System Scheduler += false");
    }

    @Test
    void theLoadNamesWhoHoldsStreamsAndWhoAsksTheMost() throws IOException {
        InputStream stream = api.events(Route.of("jobs"), null);
        try (stream) {
            for (int each = 0; each < 50; each++) {
                api.get(Route.of("agent", "members"));
            }
            assertThat(muster("operator load").out())
                    .containsPattern("anonymous +127.0.0.1 +0 +1 +GET /v1/jobs")
                    .containsPattern("anonymous +127.0.0.1 +GET /v1/agent/members +50 ");
            assertThat(muster("operator metrics -format=prometheus").out())
                    .contains(
                            "nomad_http_held_streams{address=\"127.0.0.1\",caller=\"anonymous\"} 1",
                            "route=\"GET /v1/agent/members\"} 50");
        }
    }
}
