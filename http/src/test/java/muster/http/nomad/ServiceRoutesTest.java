package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.RunningApi.Response;
import muster.http.Wire;
import muster.protocol.agent.CheckStatus;
import muster.protocol.allocation.Allocation;
import muster.protocol.catalog.SampleServices;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServiceRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final List<Allocation> allocations = new ArrayList<>();

    @BeforeEach
    void runThreeInstances() {
        String node = api.cluster.register(SampleNodes.node("worker"));
        api.cluster.register(SampleJobs.service("shop", 3));
        for (int index = 0; index < 3; index++) {
            Allocation allocation = api.cluster.place(RunningApi.job("shop"), node, index);
            SampleServices.report(
                    api.cluster,
                    allocation,
                    SampleServices.allocated("nomad", allocation, "front", CheckStatus.PASSING),
                    SampleServices.allocated("consul", allocation, "elsewhere", CheckStatus.PASSING));
            allocations.add(allocation);
        }
    }

    @Test
    void onlyServicesOfNomadsProviderAreListed() {
        assertThat(api.get("/v1/services").json()).isEqualTo(RunningApi.parse("""
                [{"Namespace": "default", "Services": [{"ServiceName": "front", "Tags": ["live"]}]}]"""));
        assertThat(api.get("/v1/service/front").each("JobID")).containsExactly("shop", "shop", "shop");
        assertThat(api.get("/v1/service/elsewhere").json()).isEmpty();
        assertThat(api.get("/v1/job/shop/services").json()).hasSize(3);
        assertThat(api.get("/v1/allocation/" + allocations.get(0).id() + "/services")
                        .each("Port"))
                .containsExactly("8080");
    }

    @Test
    void namesAreFoundByTheirBeginning() {
        assertThat(api.get("/v1/services?prefix=fro").json())
                .isEqualTo(api.get("/v1/services").json());
        assertThat(api.get("/v1/services?prefix=ront").json()).isEmpty();
    }

    @Test
    void anInstanceGoesWithItsAllocationAndInNoOtherWay() {
        Response before = api.get("/v1/service/front");
        api.delete("/v1/service/front/" + before.each("ID").get(0)).isRefused(409, "allocation");
        CompletableFuture<Response> waiting = api.getLater("/v1/service/front?index=" + before.index());
        Wire events = api.stream("/v1/event/stream?topic=Service:front&index="
                + (api.cluster.view().index() + 1));

        SampleServices.stop(api.cluster, allocations.get(0));
        assertThat(waiting.join().each("AllocID"))
                .hasSize(2)
                .doesNotContain(allocations.get(0).id());
        assertThat(events.frame().data().at("/Events/0/Type").asText()).isEqualTo("ServiceDeregistration");
    }

    @Test
    void aChoiceHoldsWhileOtherInstancesGo() {
        List<String> chosen = api.get("/v1/service/front?choose=1%7Cme").each("AllocID");
        allocations.stream()
                .filter(allocation -> !chosen.contains(allocation.id()))
                .limit(1)
                .forEach(other -> SampleServices.stop(api.cluster, other));

        assertThat(api.get("/v1/service/front?choose=1%7Cme").each("AllocID"))
                .hasSize(1)
                .isEqualTo(chosen);
        api.get("/v1/service/front?choose=some").isRefused(400, "choose");
    }
}
