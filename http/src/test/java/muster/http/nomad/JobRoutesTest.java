package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import muster.http.HttpSettings;
import muster.http.JobSettings;
import muster.http.RunningApi;
import muster.http.edge.Limits;
import muster.http.json.Json;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.policy.Scaling;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.pcollections.TreePMap;

class JobRoutesTest {
    private static final JobSpec WEB = SampleJobs.service("web", 2);

    @RegisterExtension
    final RunningApi api = new RunningApi();

    private int version() {
        return api.get("/v1/job/web").json().get("Version").asInt();
    }

    @Test
    void aJobThatWasReadCanBeRegisteredAgainWithoutAChange() {
        ObjectNode body = RunningApi.bodyOf(WEB);
        body.putObject("Submission").put("Source", "job text").put("Format", "hcl2");
        JsonNode registered = api.put("/v1/jobs", body).json();

        JsonNode stored = api.get("/v1/job/web").json();
        assertThat(stored.get("JobModifyIndex")).isEqualTo(registered.get("JobModifyIndex"));
        assertThat(stored.get("Status").asText()).isEqualTo("pending");
        assertThat(api.get("/v1/evaluation/" + registered.get("EvalID").asText())
                        .json()
                        .get("TriggeredBy")
                        .asText())
                .isEqualTo("job-register");
        assertThat(api.get("/v1/job/web/submission?version=0")
                        .json()
                        .get("Source")
                        .asText())
                .isEqualTo("job text");
        assertThat(api.get("/v1/jobs").json().at("/0/JobSummary"))
                .isEqualTo(api.get("/v1/job/web/summary").json());

        assertThat(api.put("/v1/job/web", Json.object().set("Job", stored)).status())
                .isEqualTo(200);
        assertThat(version()).isZero();
    }

    @Test
    void whatIsAbsentIsAnsweredAsNomadDoes() {
        api.get("/v1/job/none").isRefused(404, "job not found");
        api.get("/v1/job/none/versions").isRefused(404, "not found");
        assertThat(api.get("/v1/job/none/allocations").text()).isEqualTo("[]");
        assertThat(api.get("/v1/job/none/deployment").text()).isEqualTo("null");
        assertThat(api.delete("/v1/job/none").json().get("EvalID").asText()).isEmpty();
    }

    @Test
    void anInvalidJobIsRefusedWithEveryProblemAndNothingIsStored() {
        JobSpec invalid = SampleJobs.service("a b", 1).with(JobSpec::priority, 999);

        api.register(invalid).isRefused(400, "2 errors", "999");
        api.put("/v1/jobs", "{}").isRefused(400, "Job must be specified");
        api.put("/v1/job/other", RunningApi.bodyOf(WEB)).isRefused(400, "other");
        api.put("/v1/jobs", RunningApi.bodyOf(WEB).put("EvalPriority", 800)).isRefused(400, "EvalPriority");
        api.put("/v1/jobs", RunningApi.bodyOf(WEB).put("EnforceIndex", "yes")).isRefused(400, "EnforceIndex");
        api.register(WEB.withNamespace("prod")).isRefused(400, "namespace \"prod\"");
        api.register(WEB.with(JobSpec::region, "east")).isRefused(400, "region \"east\"");
        api.register(WEB.with(JobSpec::nodePool, "gpu")).isRefused(400, "node pool \"gpu\"");
        assertThat(api.put("/v1/validate/job", RunningApi.bodyOf(invalid))
                        .json()
                        .get("ValidationErrors"))
                .hasSize(2);
        assertThat(api.put("/v1/validate/job", RunningApi.bodyOf(WEB))
                        .json()
                        .get("Error")
                        .asText())
                .isEmpty();
        assertThat(api.cluster.entries()).isEmpty();
    }

    @Test
    void anEnforcedIndexAdmitsOneWriter() {
        ObjectNode create = RunningApi.bodyOf(WEB).put("EnforceIndex", true).put("JobModifyIndex", 0);
        long index = api.put("/v1/jobs", create).json().get("JobModifyIndex").asLong();

        api.put("/v1/jobs", create).isRefused(409, "Enforcing job modify index 0");
        assertThat(api.put("/v1/jobs", create.put("JobModifyIndex", index)).status())
                .isEqualTo(200);
    }

    @Test
    void aSourceOverTheLimitIsDroppedWithAWarning() {
        api.server()
                .reload(new HttpSettings(
                        RunningApi.ANY_PORT, RunningApi.ANY_PORT, Limits.DEFAULT, new JobSettings(6, 4)));
        ObjectNode body = RunningApi.bodyOf(WEB);
        body.putObject("Submission").put("Source", "12345");

        assertThat(api.put("/v1/jobs", body).json().get("Warnings").asText()).contains("4 bytes");
        api.get("/v1/job/web/submission?version=0").isRefused(404, "job source");
    }

    @Test
    void aParsedFileRegisters() {
        String file = """
                variable "copies" { default = 1 }
                job "web" {
                  group "app" {
                    count = var.copies
                    task "main" {
                      driver = "raw_exec"
                      config { command = "/bin/true" }
                    }
                  }
                }""";

        JsonNode parsed = api.put(
                        "/v1/jobs/parse",
                        Json.object()
                                .put("JobHCL", file)
                                .put("Variables", "copies = 3")
                                .put("Canonicalize", true))
                .json();
        api.put("/v1/jobs", Json.object().set("Job", parsed)).json();

        assertThat(api.get("/v1/job/web").json().at("/TaskGroups/0/Count").asInt())
                .isEqualTo(3);
        api.put("/v1/jobs/parse", Json.object().put("JobHCL", "job \"open\" {")).isRefused(400, "input.hcl:1");
    }

    @Test
    void historyCanBeComparedTaggedAndRevertedTo() {
        api.register(WEB);
        api.register(WEB.with(JobSpec::priority, 60));
        api.put("/v1/job/web/versions/golden/tag", "{'Version': 0, 'Description': 'first'}")
                .json();
        api.put("/v1/job/web/stable", "{'JobVersion': 0, 'Stable': true}").json();

        JsonNode history = api.get("/v1/job/web/versions?diffs=true").json();
        assertThat(history.at("/Versions/1/VersionTag/Name").asText()).isEqualTo("golden");
        assertThat(history.at("/Versions/1/Stable").asBoolean()).isTrue();
        assertThat(history.at("/Diffs/0/Fields/0/New").asText()).isEqualTo("60");
        assertThat(api.get("/v1/job/web/versions?diff_tag=golden").json().get("Diffs"))
                .hasSize(2);

        api.put("/v1/job/web/revert", "{'JobVersion': 9}").isRefused(404, "version 9");
        api.put("/v1/job/web/revert", "{'JobVersion': 0}").json();
        assertThat(version()).isEqualTo(2);
        api.delete("/v1/job/web/versions/golden/tag").json();
        api.get("/v1/job/web/versions?diff_tag=golden").isRefused(404, "compare");
    }

    @Test
    void scalingStaysWithinThePolicy() {
        api.cluster.register(SampleJobs.editGroup(
                WEB, group -> group.with(GroupSpec::scaling, new Scaling(1, 3, TreePMap.empty(), true, "horizontal"))));

        api.put("/v1/job/web/scale", "{'Count': 4, 'Target': {'Group': 'app'}}").isRefused(400, "1 to 3");
        api.put("/v1/job/web/scale", "{'Count': 3, 'Target': {'Group': 'nope'}}")
                .isRefused(400, "nope");
        api.put("/v1/job/web/scale", "{'Count': 3, 'Target': {'Group': 'app'}}").json();

        JsonNode status = api.get("/v1/job/web/scale").json().at("/TaskGroups/app");
        assertThat(status.get("Desired").asInt()).isEqualTo(3);
        assertThat(status.at("/Events/0/PreviousCount").asInt()).isEqualTo(2);
    }

    @Test
    void aPlanShowsTheDiffAndStoresNothing() {
        long index = api.register(WEB).json().get("JobModifyIndex").asLong();
        api.cluster.preview = new PlanPreview(
                TreePMap.singleton("app", new PlanPreview.GroupChanges(0, 0, 0, 0, 2, 0, 0, 0)),
                TreePMap.empty(),
                List.of(),
                null);

        JsonNode plan = api.put(
                        "/v1/job/web/plan",
                        RunningApi.bodyOf(SampleJobs.withEnv(WEB, "A", "b")).put("Diff", true))
                .json();

        assertThat(plan.get("JobModifyIndex").asLong()).isEqualTo(index);
        assertThat(plan.at("/Annotations/DesiredTGUpdates/app/DestructiveUpdate")
                        .asInt())
                .isEqualTo(2);
        assertThat(plan.at("/Diff/TaskGroups/0/Tasks/0/Annotations/0").asText())
                .isEqualTo("forces create/destroy update");
        assertThat(version()).isZero();
    }

    @Test
    void aDispatchIsCheckedAndATokenMakesItHappenOnce() {
        api.register(SampleJobs.batch("errand", 1)
                .with(
                        JobSpec::parameterized,
                        new Parameterized(Parameterized.Payload.REQUIRED, List.of("who"), List.of())));
        String path = "/v1/job/errand/dispatch?idempotency_token=";
        String body = "{'Payload': 'aGk=', 'Meta': {'who': 'me'}}";

        api.put(path, "{'Meta': {'what': 'x'}}").isRefused(400, "requires a payload", "[what]", "[who]");
        String child =
                api.put(path + "once", body).json().get("DispatchedJobID").asText();
        assertThat(api.put(path + "once", body).json().get("DispatchedJobID").asText())
                .isEqualTo(child);
        api.put(path, body).json();

        assertThat(api.get("/v1/jobs?prefix=errand/").each("ParentID")).containsExactly("errand", "errand");
        assertThat(api.get("/v1/job/" + child).json().get("Payload").asText()).isEqualTo("aGk=");
        assertThat(api.get("/v1/job/" + RunningApi.escaped(child) + "/evaluations")
                        .json())
                .hasSize(1);
        assertThat(api.get("/v1/jobs?filter=" + RunningApi.escaped("ParentID == \"\" and ParameterizedJob is not nil"))
                        .each("ID"))
                .containsExactly("errand");
        api.put("/v1/job/" + child + "/dispatch", body).isRefused(400, "not parameterized");
    }

    @Test
    void eachForcedLaunchIsAChildOfItsOwn() {
        api.register(SampleJobs.periodic("cron", "0 0 1 1 *"));

        api.put("/v1/job/cron/periodic/force", "").json();
        api.put("/v1/job/cron/periodic/force", "").json();

        assertThat(api.get("/v1/jobs?prefix=cron/").each("ID"))
                .hasSize(2)
                .allMatch(id -> id.matches("cron/periodic-\\d+"));
        api.delete("/v1/job/cron");
        api.put("/v1/job/cron/periodic/force", "").isRefused(400, "stopped");
    }

    @Test
    void theSchedulersConfigurationCanCloseTheDoor() {
        String path = "/v1/operator/scheduler/configuration";

        assertThat(api.put(path + "?cas=7", "{'RejectJobRegistration': true}")
                        .json()
                        .get("Updated")
                        .asBoolean())
                .isFalse();
        assertThat(api.put(path + "?cas=0", "{'RejectJobRegistration': true, 'SchedulerAlgorithm': 'spread'}")
                        .json()
                        .get("Updated")
                        .asBoolean())
                .isTrue();

        assertThat(api.get(path)
                        .json()
                        .at("/SchedulerConfig/SchedulerAlgorithm")
                        .asText())
                .isEqualTo("spread");
        api.register(WEB).isRefused(403, "disabled");
    }
}
