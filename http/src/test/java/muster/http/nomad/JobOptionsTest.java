package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import muster.http.RunningApi;
import muster.protocol.allocation.Allocation;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.Scaling;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.pcollections.TreePMap;

/** The switches of registering, stopping and scaling a job. */
class JobOptionsTest {
    private static final JobSpec WEB = SampleJobs.service("web", 2);
    private static final String SCHEDULER = "/v1/operator/scheduler/configuration";

    @RegisterExtension
    final RunningApi api = new RunningApi();

    private int priorityOf(RunningApi.Response write) {
        return api.get("/v1/evaluation/" + write.json().get("EvalID").asText())
                .json()
                .get("Priority")
                .asInt();
    }

    @Test
    void anEvaluationMayHaveAPriorityOfItsOwn() {
        assertThat(priorityOf(api.put("/v1/jobs", RunningApi.bodyOf(WEB).put("EvalPriority", 80))))
                .isEqualTo(80);
        assertThat(priorityOf(api.register(WEB))).isEqualTo(50);
        api.delete("/v1/job/web?eval_priority=101").isRefused(400, "eval_priority", "1 to 100");
        assertThat(priorityOf(api.delete("/v1/job/web?eval_priority=70"))).isEqualTo(70);
    }

    @Test
    void tasksThatExistMayKeepTheirResources() {
        api.register(SampleJobs.withResources(WEB, 111, 222));

        api.put(
                        "/v1/jobs",
                        RunningApi.bodyOf(SampleJobs.plusGroup(SampleJobs.withResources(WEB, 333, 444), "new", 1))
                                .put("PreserveResources", true))
                .json();

        assertThat(api.get("/v1/job/web").json().get("TaskGroups").findValuesAsText("MemoryMB"))
                .containsExactly("222", "444");
    }

    @Test
    void memoryMaxDrawsAWarningUntilMemoryIsOversubscribed() {
        JobSpec bursting = SampleJobs.editTask(
                WEB, task -> task.with(TaskSpec::resources, task.resources().with(Resources::memoryMaxMb, 4000)));
        assertThat(api.register(bursting).json().get("Warnings").asText()).contains("memory_max", "oversubscription");

        api.put(SCHEDULER, "{'MemoryOversubscriptionEnabled': true}").json();

        assertThat(api.register(bursting).json().get("Warnings").asText()).isEmpty();
    }

    @Test
    void aStopMayAskToSkipShutdownDelays() {
        api.register(WEB);
        String node = api.cluster.register(SampleNodes.node("a"));
        Allocation first = api.cluster.place(RunningApi.job("web"), node, 0);
        Allocation second = api.cluster.place(RunningApi.job("web"), node, 1);
        Predicate<Allocation> hurried = allocation -> api.get("/v1/allocation/" + allocation.id())
                .json()
                .at("/DesiredTransition/NoShutdownDelay")
                .asBoolean();

        api.put("/v1/allocation/" + first.id() + "/stop?no_shutdown_delay=true", "")
                .json();
        assertThat(hurried).accepts(first).rejects(second);
        api.delete("/v1/job/web?no_shutdown_delay=true").json();
        assertThat(hurried).accepts(second);
    }

    @Test
    void scalingKeepsItsMetaAndHonoursAnIndex() {
        long index = api.register(WEB).json().get("JobModifyIndex").asLong();
        String scale = "{'Target': {'Group': 'app'}, 'Count': 3, 'JobModifyIndex': %d, 'Meta': {'load': [0.5]}}"
                .formatted(index);

        api.put("/v1/job/web/scale", scale).json();
        api.put("/v1/job/web/scale", scale).isRefused(409, "Enforcing job modify index");

        JsonNode events = api.get("/v1/job/web/scale").json().at("/TaskGroups/app/Events");
        assertThat(events).hasSize(1);
        assertThat(events.at("/0/Meta")).hasToString("{\"load\":[0.5]}");
    }

    @Test
    void scalingPoliciesAreListedAndAreOffWhileTheirJobIsStopped() {
        api.register(SampleJobs.service("plain", 1));
        api.register(SampleJobs.editGroup(
                WEB, group -> group.with(GroupSpec::scaling, new Scaling(1, 4, TreePMap.empty(), true, "horizontal"))));

        List<String> ids = api.get("/v1/scaling/policies").each("ID");
        assertThat(ids).hasSize(1);
        assertThat(api.get("/v1/scaling/policies?job=we").each("ID")).isEmpty();
        JsonNode policy = api.get("/v1/scaling/policy/" + ids.get(0)).json();
        assertThat(policy).isEqualTo(api.get("/v1/job/web").json().at("/TaskGroups/0/Scaling"));
        assertThat(policy.at("/Target/Group").asText()).isEqualTo("app");
        assertThat(api.put("/v1/search", "{'Context': 'scaling_policy'}").text())
                .contains(ids.get(0));

        long index = api.get("/v1/scaling/policy/" + ids.get(0)).index();
        api.register(SampleJobs.service("plain", 2));
        assertThat(api.get("/v1/scaling/policy/" + ids.get(0)).index()).isEqualTo(index);

        api.delete("/v1/job/web");
        assertThat(api.get("/v1/scaling/policies?job=web").each("Enabled")).containsExactly("false");
    }

    @Test
    void aRepeatedTokenFindsItsDispatchWhateverThePrefix() {
        api.register(SampleJobs.batch("render", 1)
                .with(JobSpec::parameterized, new Parameterized(Parameterized.Payload.OPTIONAL, List.of(), List.of())));
        String path = "/v1/job/render/dispatch?idempotency_token=t";

        JsonNode first = api.put(path, "{'IdPrefixTemplate': 'x'}").json().get("DispatchedJobID");

        assertThat(api.put(path, "{}").json().get("DispatchedJobID")).isEqualTo(first);
    }

    @Test
    void evaluationsCanBeDeletedWhileTheBrokerIsPaused() {
        String first = api.register(WEB).json().get("EvalID").asText();
        api.register(SampleJobs.service("other", 1));
        api.register(SampleJobs.service("kept", 1));
        String byId = "{\"EvalIDs\": [\"%s\"]}".formatted(first);
        api.send("DELETE", "/v1/evaluations", byId).isRefused(409, "paused");

        api.put(SCHEDULER, "{'PauseEvalBroker': true}").json();
        api.send("DELETE", "/v1/evaluations", byId).json();
        api.send("DELETE", "/v1/evaluations", "{\"Filter\": \"JobID == other\"}")
                .json();

        assertThat(api.get("/v1/evaluations").each("JobID")).containsExactly("kept");
    }

    @Test
    void aFuzzySearchLooksIntoCommands() {
        api.register(SampleJobs.withCommand(WEB, "/opt/Needle"));

        assertThat(api.put("/v1/search/fuzzy", "{'Text': 'needle', 'Context': 'jobs'}")
                        .json()
                        .at("/Matches/commands/0/Scope"))
                .hasToString("[\"default\",\"web\",\"app\",\"main\"]");
    }
}
