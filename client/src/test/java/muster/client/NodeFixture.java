package muster.client;

import static muster.client.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import muster.client.artifact.ArtifactSettings;
import muster.client.os.ProcessStat;
import muster.client.template.TemplateSettings;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.Placement;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.node.Capacity;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.tls.Tls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.pcollections.TreePMap;

/** A real client with real tasks, and a fake server. */
abstract class NodeFixture {
    /** However full the disk of the machine that runs the tests. */
    static final ClientSettings.Gc ROOMY = new ClientSettings.Gc(Duration.ofMinutes(1), 50, 100, 100);

    static final ClientSettings.Gc KEEPING = new ClientSettings.Gc(Duration.ofMinutes(1), Integer.MAX_VALUE, 100, 100);

    record Answer(int status, String text) {
        JsonNode json() throws IOException {
            return new ObjectMapper().readTree(text);
        }
    }

    @TempDir
    Path home;

    final MemoryCluster cluster = new MemoryCluster();
    FakeServer server;
    ClientAgent agent;
    String nodeId;
    ClientSettings.Gc gc = ROOMY;
    SortedMap<String, String> meta = TreePMap.singleton("rack", "r7");

    static ClientSettings settings(
            Path home, List<String> servers, ClientSettings.Gc gc, SortedMap<String, String> meta) {
        return settings(home, servers, gc, meta, "raw_exec", SampleRuntimes.usual());
    }

    static ClientSettings settings(
            Path home,
            List<String> servers,
            ClientSettings.Gc gc,
            SortedMap<String, String> meta,
            String drivers,
            RuntimeSettings runtime) {
        return new ClientSettings(
                "worker",
                "0.1.0",
                "global",
                "dc1",
                "",
                "default",
                meta,
                home.resolve("client"),
                home.resolve("alloc"),
                servers,
                TreePMap.singleton("driver.allowlist", drivers),
                runtime,
                Duration.ofSeconds(30),
                false,
                new ClientSettings.Capacity(4000, 1000, 10_000),
                new ClientSettings.Reserved(100, 200, 0, "22,8500-8502"),
                new ClientSettings.Network("lo", 20_000, 21_000),
                gc,
                ArtifactSettings.DEFAULT,
                TemplateSettings.DEFAULT,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                "127.0.0.1:4646",
                Tls.OFF,
                false,
                true);
    }

    ClientSettings settings() {
        return settings(home, List.of(server.address()), gc, meta);
    }

    @BeforeEach
    void startNode() throws IOException {
        server = new FakeServer(cluster);
        startAgent();
        nodeId = agent.registered().orTimeout(60, TimeUnit.SECONDS).join();
    }

    void startAgent() throws IOException {
        agent = ClientAgent.start(settings());
        server.agentsStarted.incrementAndGet();
    }

    /** With the usual settings, but for the one part of this type. */
    void restartAgentWith(Record part) throws IOException, ReflectiveOperationException {
        ClientSettings usual = settings();
        List<Object> parts = new ArrayList<>();
        for (RecordComponent each : ClientSettings.class.getRecordComponents()) {
            parts.add(
                    each.getType().isInstance(part) ? part : each.getAccessor().invoke(usual));
        }
        agent.close();
        agent = ClientAgent.start(
                (ClientSettings) ClientSettings.class.getConstructors()[0].newInstance(parts.toArray()));
        server.agentsStarted.incrementAndGet();
    }

    void restartAgent() throws IOException {
        agent.close();
        startAgent();
    }

    @AfterEach
    void stopNode() {
        agent.stopTasks();
        agent.close();
        server.close();
    }

    String place(JobSpec job) {
        return place(job, new Claim(new Capacity(100, 64, 10), List.of()), null, null);
    }

    String place(JobSpec job, Claim claim, String previous, String deploymentId) {
        cluster.register(job);
        return place(cluster.view().currentVersion(JobId.of(job)), claim, previous, deploymentId);
    }

    String place(JobVersion version, Claim claim, String previous, String deploymentId) {
        Allocation allocation = new Allocation(
                cluster.newId(),
                nodeId,
                SampleJobs.GROUP,
                0,
                new Assignment(version.ref(), "evaluation", deploymentId, false),
                new Placement(claim, null, previous, List.of(), List.of()),
                Desire.RUN,
                ClientReport.NONE);
        plan(new AllocationEvent.AllocationPlaced(allocation));
        return allocation.id();
    }

    void plan(AllocationEvent step) {
        cluster.must(new AllocationCommand.ApplyPlan(nodeId, List.of(step)));
    }

    void stop(String id) {
        plan(new AllocationEvent.AllocationStopped(id, "stopped by a test", null));
    }

    String run(JobSpec job, ClientStatus status) {
        return reaches(place(job), status);
    }

    String reaches(String id, ClientStatus status) {
        eventually(() -> assertThat(report(id).status()).as("%s", report(id)).isEqualTo(status));
        return id;
    }

    ClientReport report(String id) {
        return cluster.view().allocation(id).report();
    }

    TaskState state(String id, String task) {
        return report(id).tasks().get(task);
    }

    List<String> story(String id, String task) {
        return state(id, task).events().stream().map(TaskEvent::type).toList();
    }

    List<TaskEvent> events(String id, String task, String type) {
        return state(id, task).events().stream()
                .filter(event -> event.type().equals(type))
                .toList();
    }

    List<String> exitCodes(String id) {
        return events(id, "main", "Terminated").stream()
                .map(event -> event.details().get("exit_code"))
                .toList();
    }

    Path file(String id, String path) {
        return home.resolve("alloc").resolve(id).resolve(path);
    }

    void touch(String id, String name) throws IOException {
        Files.createFile(file(id, "alloc/" + name));
    }

    String output(String id) throws IOException {
        return Files.readString(file(id, "alloc/logs/main.stdout.0"));
    }

    void prints(String id, String text) {
        eventually(() -> assertThat(output(id)).contains(text));
    }

    /** The numbers that the task printed before the word "up". */
    List<Integer> pids(String id) throws IOException {
        prints(id, "up\n");
        return output(id)
                .lines()
                .takeWhile(line -> !line.equals("up"))
                .map(Integer::valueOf)
                .toList();
    }

    static boolean alive(int pid) {
        return ProcessStat.of(pid).filter(stat -> !stat.ended()).isPresent();
    }

    /** Asks the node through the server. */
    Answer ask(String method, String target, String body) throws IOException {
        try (FakeServer.Relayed reply = server.call(method, target, body)) {
            return new Answer(reply.status(), new String(reply.body().readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    Answer get(String target) throws IOException {
        return ask("GET", target, "");
    }
}
