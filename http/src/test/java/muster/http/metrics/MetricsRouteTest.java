package muster.http.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.http.RunningApi;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsRouteTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private List<String> series() {
        return api.get("/v1/metrics?format=prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith("nomad_") && !line.startsWith("nomad_http_cost_"))
                .toList();
    }

    @Test
    void childrenCountUnderTheirParentAndAddNoSeries() {
        String node = api.cluster.register(SampleNodes.node("worker"));
        api.register(SampleJobs.batch("errand", 1)
                .with(JobSpec::parameterized, new Parameterized(Parameterized.Payload.OPTIONAL, List.of(), List.of())));
        int before = series().size();

        for (int i = 0; i < 3; i++) {
            String child = api.put("/v1/job/errand/dispatch", "")
                    .json()
                    .get("DispatchedJobID")
                    .asText();
            api.cluster.report(api.cluster.place(RunningApi.job(child), node, 0).id(), ClientStatus.COMPLETE, null);
        }

        assertThat(series())
                .hasSize(before)
                .contains(
                        "nomad_nomad_job_summary_complete{job=\"errand\",namespace=\"default\",task_group=\"app\"} 3.0");
        assertThat(api.metric("nomad.nomad.job_summary.complete")).isEqualTo(3);
        assertThat(api.metric("nomad.nomad.journal.index"))
                .isEqualTo(api.cluster.view().index());
    }

    @Test
    void aPurgedJobLeavesNoSeries() {
        api.register(SampleJobs.service("web", 1));
        assertThat(series()).anyMatch(line -> line.contains("job=\"web\""));

        api.delete("/v1/job/web?purge=true");

        assertThat(series()).noneMatch(line -> line.contains("job=\"web\""));
        api.get("/v1/metrics?format=xml").isRefused(400, "xml");
    }
}
