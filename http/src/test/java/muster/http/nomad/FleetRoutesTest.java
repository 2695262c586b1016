package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import muster.http.RunningApi;
import muster.http.StateJson;
import muster.http.TroubledCluster;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.VersionRef;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.pcollections.TreePMap;

class FleetRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final TroubledCluster cluster = api.cluster;
    private String node;
    private Allocation allocation;

    @BeforeEach
    void placeOne() {
        node = cluster.register(SampleNodes.node("worker"));
        cluster.register(SampleJobs.service("web", 1));
        allocation = cluster.place(RunningApi.job("web"), node, 0);
    }

    @Test
    void anAllocationHasWhatNomadsCliCannotDoWithout() {
        cluster.report(allocation.id(), ClientStatus.RUNNING, true);

        JsonNode whole = api.get("/v1/allocation/" + allocation.id()).json();

        assertThat(whole.at("/Job/TaskGroups/0/Name").asText()).isEqualTo("app");
        assertThat(whole.at("/Resources/DiskMB").asInt()).isEqualTo(300);
        assertThat(whole.at("/TaskResources/main/CPU").asInt()).isEqualTo(100);
        assertThat(whole.at("/AllocatedResources/Tasks/main/Memory/MemoryMB").asInt())
                .isEqualTo(300);
        assertThat(whole.at("/TaskStates/main/State").asText()).isEqualTo("running");
        assertThat(whole.at("/DeploymentStatus/Healthy").asBoolean()).isTrue();
        assertThat(api.get("/v1/node/" + node + "/allocations").json()).containsExactly(whole);
        assertThat(api.get("/v1/evaluation/" + whole.get("EvalID").asText() + "/allocations")
                        .each("Name"))
                .containsExactly("web.app[0]");
        assertThat(api.get("/v1/allocations?filter=" + RunningApi.escaped("Job.Priority == 50 and NodeName == worker"))
                        .json())
                .hasSize(1);
        JsonNode stub = api.get("/v1/allocations?task_states=false&resources=true")
                .json()
                .get(0);
        assertThat(stub.get("TaskStates").isNull()).isTrue();
        assertThat(stub.get("AllocatedResources")).isEqualTo(whole.get("AllocatedResources"));
    }

    @Test
    void aNewJobOfTheSameNameDoesNotInheritAllocations() {
        api.delete("/v1/job/web?purge=true");
        assertThat(api.get("/v1/job/web/allocations").json()).hasSize(1);

        api.register(SampleJobs.service("web", 1));

        assertThat(api.get("/v1/job/web/allocations").json()).isEmpty();
        assertThat(api.get("/v1/job/web/allocations?all=true").json()).hasSize(1);
    }

    @Test
    void stoppingAnAllocationMarksItAndAsksForAnEvaluation() {
        String evaluation = api.put("/v1/allocation/" + allocation.id() + "/stop", "")
                .json()
                .get("EvalID")
                .asText();

        assertThat(cluster.view().allocation(allocation.id()).desire().transition())
                .isEqualTo(Transition.REPLACE);
        assertThat(cluster.view().evaluation(evaluation).trigger()).isEqualTo(Trigger.ALLOC_STOP);
        api.put("/v1/allocation/none/stop", "").isRefused(404, "alloc not found");
    }

    @Test
    void aForcedEvaluationMarksWhatFailed() {
        cluster.report(allocation.id(), ClientStatus.FAILED, null);

        api.put("/v1/job/web/evaluate", "{'EvalOptions': {'ForceReschedule': true}}")
                .json();

        assertThat(cluster.view().allocation(allocation.id()).desire().transition())
                .isEqualTo(Transition.FORCE_RESCHEDULE);
        assertThat(api.put("/v1/node/" + node + "/evaluate", "").json().get("EvalIDs"))
                .hasSize(1);
        assertThat(api.get("/v1/evaluations/count").json().get("Count").asInt()).isEqualTo(3);
    }

    @Test
    void aNodeIsListedWithItsAgentsVersion() {
        NodeInfo info = SampleNodes.node("worker");
        cluster.register(info.with(NodeInfo::attributes, TreePMap.singleton("muster.version", "1.2.3")));

        assertThat(api.get("/v1/nodes").each("Version")).containsExactly("1.2.3");
    }

    @Test
    void whatNomadsOperatorCommandsAskInVainIsNamed() {
        api.get("/v1/agent/keyring/list").isRefused(501, "gossip keys");
        api.get("/v1/agent/monitor/export?on_disk=true").isRefused(501, "standard error");
        api.get("/v1/client/identity?node_id=" + node).isRefused(501, "node identities");
    }

    @Test
    void aNodeIsDrainedAndMadeEligibleAgain() {
        String path = "/v1/node/" + node;
        api.put(path + "/drain", "{'DrainSpec': {'Deadline': 60000000000}, 'Meta': {'message': 'kernel'}}")
                .json();

        JsonNode draining = api.get(path).json();
        assertThat(draining.at("/DrainStrategy/ForceDeadline").asText()).isEqualTo("2026-01-01T00:01:00Z");
        assertThat(draining.at("/LastDrain/Meta/message").asText()).isEqualTo("kernel");
        api.put(path + "/eligibility", "{'Eligibility': 'eligible'}").isRefused(409, "drains");

        api.put(path + "/drain", "{'DrainSpec': null, 'MarkEligible': true}").json();
        assertThat(api.get("/v1/nodes").each("SchedulingEligibility")).containsExactly("eligible");
        api.put(path + "/purge", "").json();
        api.get(path).isRefused(404, "node not found");
    }

    @Test
    void canariesArePromotedOnlyOnceHealthy() {
        VersionRef version = allocation.version();
        cluster.must(new DeploymentCommand.Start(
                version,
                "d1",
                TreePMap.singleton("app", new GroupRollout(1, 1, false, false, false, Duration.ZERO)),
                50));
        cluster.must(new AllocationCommand.ApplyPlan(
                node,
                List.of(new AllocationEvent.AllocationUpdated(
                        allocation.id(), new Assignment(version, "e", "d1", true)))));
        assertThat(api.get("/v1/deployment/allocations/d1")
                        .json()
                        .at("/0/DeploymentStatus/Canary")
                        .asBoolean())
                .isTrue();

        api.put("/v1/deployment/promote/d1", "{'All': true}").isRefused(409, "0 of 1 healthy");
        api.put("/v1/deployment/allocation-health/d1", "{'HealthyAllocationIDs': ['%s']}".formatted(allocation.id()))
                .json();
        api.put("/v1/deployment/promote/d1", "{'All': true}").json();

        assertThat(api.get("/v1/job/web/deployment")
                        .json()
                        .at("/TaskGroups/app/Promoted")
                        .asBoolean())
                .isTrue();
        assertThat(api.get("/v1/deployment/allocations/d1")
                        .json()
                        .at("/0/DeploymentStatus/Canary")
                        .asBoolean())
                .isFalse();
        api.put("/v1/deployment/pause/d1", "{'Pause': true}").json();
        assertThat(api.get("/v1/deployments").each("Status")).containsExactly("paused");
        api.put("/v1/deployment/fail/d1", "").json();
        api.put("/v1/deployment/fail/d1", "").isRefused(409, "ended");
    }

    @Test
    void aNodePoolCannotBeDeletedWhileAJobUsesIt() {
        assertThat(api.put("/v1/node/pools", "{'Name': 'edge'}").status()).isEqualTo(200);
        api.register(SampleJobs.service("near", 1).with(JobSpec::nodePool, "edge"))
                .json();

        assertThat(api.get("/v1/node/pools").each("Name")).containsExactly("all", "default", "edge");
        assertThat(api.get("/v1/node/pool/edge/jobs").each("ID")).containsExactly("near");
        assertThat(api.get("/v1/node/pool/edge/nodes").json()).isEmpty();
        api.delete("/v1/node/pool/edge").isRefused(409, "jobs");
        api.delete("/v1/node/pool/default").isRefused(400, "built-in");

        api.delete("/v1/job/near?purge=true");
        assertThat(api.delete("/v1/node/pool/edge").status()).isEqualTo(200);
    }

    @Test
    void searchFindsIdentifiersByPrefixAndNamesByAnyPart() {
        JsonNode byPrefix = api.put(
                        "/v1/search",
                        "{'Prefix': '%s', 'Context': 'all'}"
                                .formatted(allocation.id().substring(0, 7)))
                .json();
        JsonNode fuzzy =
                api.put("/v1/search/fuzzy", "{'Text': 'ORK', 'Context': 'all'}").json();

        assertThat(byPrefix.at("/Matches/allocs/0").asText()).isEqualTo(allocation.id());
        assertThat(byPrefix.at("/Matches/jobs").isNull()).isTrue();
        assertThat(fuzzy.at("/Matches/nodes/0/Scope/0").asText()).isEqualTo(node);
        api.put("/v1/search", "{'Context': 'cats'}").isRefused(400, "cats");
    }

    @Test
    void theLeaderIsRecognisableAmongTheMembers() {
        JsonNode member = api.get("/v1/agent/members").json().at("/Members/0");

        assertThat(member.get("Addr").asText() + ":" + member.at("/Tags/port").asText())
                .isEqualTo(api.get("/v1/status/leader").json().asText());
        assertThat(api.get("/v1/agent/health").json().at("/server/ok").asBoolean())
                .isTrue();
        cluster.leaderless = true;
        assertThat(api.get("/v1/agent/health").status()).isEqualTo(500);
    }

    @Test
    void aReplayPrintsEachListAsItsRouteGivesIt() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        StateJson.write(cluster.view(), out);

        JsonNode replayed = RunningApi.parse(out.toString(StandardCharsets.UTF_8));
        for (String list : List.of("Jobs", "Nodes", "Allocations", "Evaluations", "Deployments")) {
            assertThat(replayed.get(list))
                    .isEqualTo(api.get("/v1/" + list.toLowerCase(Locale.ROOT) + "?pretty")
                            .json());
        }
    }
}
