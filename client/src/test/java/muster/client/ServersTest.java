package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.job.JobId;
import muster.protocol.node.Capacity;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeNetwork;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class ServersTest extends NodeFixture {
    private Node node() {
        return cluster.view().node(nodeId);
    }

    @Test
    void theNodeRegistersWithItsFingerprint() {
        NodeInfo info = node().info();

        assertThat(info.usable()).isEqualTo(new Capacity(3900, 800, 10_000));
        assertThat(info.network())
                .isEqualTo(new NodeNetwork("lo", "127.0.0.1", 20_000, 21_000, List.of(22, 8500, 8501, 8502)));
        assertThat(info.attributes())
                .containsEntry("kernel.name", "linux")
                .containsEntry("driver.raw_exec", "1")
                .containsEntry("consul.version", "1.8.0")
                .containsEntry("nomad.service_discovery", "true")
                .containsKeys("cpu.arch", "os.name", "unique.hostname");
    }

    @Test
    void theClientLeavesAFrozenServerForOneThatItLearnedOf() throws IOException {
        try (FakeServer other = new FakeServer(cluster)) {
            server.peers = List.of(other.address());
            int heard = server.heartbeats.get();
            eventually(() -> assertThat(server.heartbeats).hasValueGreaterThan(heard + 1));

            server.frozen = true;

            run(batch(task("true")), COMPLETE);
            assertThat(other.heartbeats).hasPositiveValue();
        }
    }

    @Test
    void theClientLeavesAServerThatIsCutOffFromTheLeader() throws IOException {
        try (FakeServer other = new FakeServer(cluster)) {
            server.peers = List.of(other.address());
            server.leaderless = true;
            eventually(() -> assertThat(other.heartbeats).hasValueGreaterThan(1));
            run(batch(task("true")), COMPLETE);
            assertThat(other.polls).hasPositiveValue();
        }
    }

    @Test
    void aServerThatIsCutOffCannotMakeTheClientForgetTheOthers() throws IOException {
        try (FakeServer other = new FakeServer(cluster)) {
            other.peers = List.of(server.address(), other.address());
            server.peers = other.peers;
            int heard = server.heartbeats.get();
            eventually(() -> assertThat(server.heartbeats).hasValueGreaterThan(heard + 1));

            server.leaderless = true;
            server.peers = List.of(server.address());

            int before = other.heartbeats.get();
            eventually(() -> assertThat(other.heartbeats).hasValueGreaterThan(before + 2));
        }
    }

    @Test
    void anyServerCanCallTheNode() throws IOException {
        try (FakeServer other = new FakeServer(cluster)) {
            server.peers = List.of(other.address());

            try (FakeServer.Relayed reply = other.call("GET", "/v1/client/stats", "")) {
                assertThat(reply.status()).isEqualTo(200);
            }
            assertThat(get("/v1/client/stats").status()).isEqualTo(200);
        }
    }

    @Test
    void aNodeThatIsDownOrUnknownRegistersAgain() {
        cluster.must(new NodeCommand.DeclareSilent(nodeId, NodeStatus.DOWN, Duration.ofMinutes(1)));
        eventually(() -> assertThat(node().status()).isEqualTo(NodeStatus.READY));

        cluster.must(new NodeCommand.Remove(nodeId, false));
        eventually(() -> assertThat(node().status()).isEqualTo(NodeStatus.READY));
        run(batch(task("true")), COMPLETE);
    }

    @Test
    void anAnswerOlderThanOneSeenStopsNothing() throws IOException {
        ClusterState before = cluster.view();
        String id = run(service(task("echo $$; echo up; " + IDLE)), RUNNING);
        int polls = server.polls.get();

        server.staleView = before;
        eventually(() -> assertThat(server.polls).hasValueGreaterThan(polls + 2));
        server.staleView = null;

        run(batch(task("true")), COMPLETE);
        assertThat(pids(id)).allMatch(NodeFixture::alive);
    }

    @Test
    void aReplacementWaitsForItsPredecessorOnAnotherNode() {
        JobSpec job = batch(task("true"));
        cluster.register(job);
        String elsewhere = cluster.register(SampleNodes.node("elsewhere"));
        Allocation old = cluster.place(JobId.of(job), elsewhere, 0);
        cluster.must(new AllocationCommand.ApplyPlan(
                elsewhere, List.of(new AllocationEvent.AllocationStopped(old.id(), "moved", null))));

        String id = place(job, old.claim(), old.id(), null);
        run(batch(task("true")), COMPLETE);
        assertThat(file(id, "")).doesNotExist();

        cluster.report(old.id(), COMPLETE, null);
        reaches(id, COMPLETE);
    }

    @Test
    void aJobVersionIsSentOnce() {
        JobSpec job = service(task(IDLE));
        run(job, RUNNING);
        int sent = server.versionsSent.get();

        run(job, RUNNING);

        assertThat(server.versionsSent).hasValue(sent);
    }

    @Test
    void anAllocationStoppedBeforeTheClientSawItNeverStarts() throws IOException {
        agent.close();
        String id = place(service(task(IDLE)));
        stop(id);

        startAgent();

        assertThat(file(reaches(id, COMPLETE), "")).doesNotExist();
    }

    @Test
    void stopOnClientAfterEndsTasksWhenNoServerAnswers() throws IOException {
        Disconnect disconnect =
                new Disconnect(Duration.ZERO, true, Disconnect.Reconcile.BEST_SCORE, Duration.ofMillis(1));
        String id = place(SampleJobs.editGroup(
                service(task("echo $$; echo up; " + IDLE)), group -> group.with(GroupSpec::disconnect, disconnect)));
        List<Integer> pids = pids(id);

        server.refusing = true;

        eventually(() -> assertThat(pids).noneMatch(NodeFixture::alive));
    }

    @Test
    void appliedMetadataReachesTheServersAndOutlivesTheAgent() throws IOException {
        Answer applied = ask(
                "POST",
                "/v1/client/metadata",
                "{\"NodeID\":\"x\",\"Meta\":{\"role\":\"cache\",\"rack\":null,\"never\":null}}");

        assertThat(applied.text())
                .isEqualTo(
                        "{\"Meta\":{\"role\":\"cache\"},\"Static\":{\"rack\":\"r7\"},\"Dynamic\":{\"role\":\"cache\",\"rack\":null}}");
        eventually(() -> assertThat(node().info().meta()).isEqualTo(Map.of("role", "cache")));
        for (String bad :
                List.of("", "{", "{\"Meta\":{}}", "{\"Meta\":{\"a\":[]}}", "{\"Meta\":{\"a\":\"1\",\"b c\":\"2\"}}")) {
            assertThat(ask("POST", "/v1/client/metadata", bad).status()).as(bad).isEqualTo(400);
        }
        restartAgent();
        assertThat(output(run(batch(task("echo '${meta.role} ${meta.rack} ${meta.a}'")), COMPLETE)))
                .isEqualTo("cache ${meta.rack} ${meta.a}\n");
    }

    @Test
    void aReloadRegistersChangedMetadata() {
        meta = TreePMap.singleton("rack", "r8");

        agent.reload(settings());

        eventually(() -> assertThat(node().info().meta()).isEqualTo(meta));
    }
}
