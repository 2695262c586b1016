package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import muster.http.RunningApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VariableRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    @Test
    void aFailedCheckAndSetAnswersWithTheCurrentVariable() {
        JsonNode first = api.put("/v1/var/app/db?cas=0", "{'Items': {'password': 'one'}}")
                .json();

        RunningApi.Response lost = api.put("/v1/var/app/db?cas=0", "{'Items': {'password': 'two'}}");

        assertThat(lost.status()).isEqualTo(409);
        assertThat(RunningApi.parse(lost.text()))
                .isEqualTo(first)
                .isEqualTo(api.get("/v1/var/app/db").json());
        assertThat(api.get("/v1/vars?prefix=app").text()).contains("app/db").doesNotContain("password");
        assertThat(api.delete("/v1/var/app/db?cas=99").status()).isEqualTo(409);
        assertThat(api.delete("/v1/var/app/db?cas=" + first.get("ModifyIndex")).status())
                .isEqualTo(204);
        api.get("/v1/var/app/db").isRefused(404, "variable not found");
    }

    @Test
    void badVariablesAreRefused() {
        api.put("/v1/var/a%20b", "{'Items': {'k': 'v'}}").isRefused(400, "a b");
        api.put("/v1/var/a", "{'Items': {}}").isRefused(400, "Items");
        api.put("/v1/var/a", "{'Items': {'k': 1}}").isRefused(400, "Items", "strings");
        api.put("/v1/var/a", "{'Items': {'k': '%s'}}".formatted("x".repeat(64 << 10)))
                .isRefused(413, "65536");
        api.put("/v1/var/a?lock-acquire=", "{'Items': {'k': 'v'}}").isRefused(400, "lock-acquire");
        assertThat(api.cluster.entries()).isEmpty();
    }
}
