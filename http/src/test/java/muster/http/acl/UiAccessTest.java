package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import muster.http.Wire;
import muster.protocol.node.SampleNodes;
import org.junit.jupiter.api.Test;

/** The web UI's own routes show no more than the API does. */
class UiAccessTest extends GuardedApi {
    private static final String READER = "namespace 'shop' { policy = 'read' }";

    @Test
    void eachReadOfAStreamMeetsItsOwnRuleForAsLongAsItLasts() {
        jobIn("shop", "web");
        Wire stream = api.stream(
                "/v1/ui/stream?read=/v1/jobs%3Fnamespace=shop&read=/v1/nodes", "X-Nomad-Token: " + token(READER));

        assertThat(List.of(stream.frame().data(), stream.frame().data()))
                .anySatisfy(jobs -> assertThat(jobs.at("/Result/0/ID").asText()).isEqualTo("web"))
                .anySatisfy(nodes -> assertThat(nodes.path("Status").asInt()).isEqualTo(403));

        policy("p1", "namespace 'shop' { policy = 'deny' }");

        JsonNode refusal = stream.frame().data();
        assertThat(refusal.get("Read").asInt()).isZero();
        assertThat(refusal.path("Status").asInt()).isEqualTo(403);
    }

    @Test
    void rowsAndServersAreLeftOutForWhoMayNotReadThem() {
        String node = api.cluster.register(SampleNodes.node("worker"));
        api.cluster.place(jobIn("shop", "web"), node, 0);
        api.cluster.place(jobIn("bank", "vault"), node, 0);
        String reader = token(READER);

        assertThat(get(reader, "/v1/ui/allocations?namespace=*&node=" + node).each("JobID"))
                .containsExactly("web");
        get(reader, "/v1/ui/allocations?namespace=bank&job=vault").isRefused(403, "Permission denied");
        assertThat(get(reader, "/v1/ui/status").json().get("Servers").isNull()).isTrue();
        assertThat(get(ROOT, "/v1/ui/status").json().get("Servers")).hasSize(1);
    }
}
