package muster.http.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import muster.http.RunningApi;
import muster.protocol.variable.VariableCommand;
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
        api.put("/v1/var/nomad/job/web", "{'Items': {'k': 'v'}}").isRefused(400, "nomad/jobs");
        api.put("/v1/var/a?lock-acquire", "{'Lock': {'TTL': '9s'}}").isRefused(400, "TTL", "10s");
        api.put("/v1/var/a?lock-acquire", "{'Lock': {'LockDelay': '-1s'}}").isRefused(400, "LockDelay");
        api.put("/v1/var/a?lock-acquire&cas=0", "{}").isRefused(400, "only one");
        api.put("/v1/var/a?lock-renew", "{}").isRefused(400, "ID");
        api.put("/v1/var/a", "{'Items': {'k': 'v'}, 'Lock': {'TTL': '20s'}}").isRefused(400, "lock-acquire");
        assertThat(api.cluster.entries()).isEmpty();
    }

    @Test
    void onlyTheHolderOfALockChangesItsVariable() {
        api.put("/v1/var/leader", "{'Items': {'name': 'nobody'}}").json();
        JsonNode lock = api.put("/v1/var/leader?lock-acquire=", "{'Lock': {'TTL': '1m'}}")
                .json()
                .get("Lock");
        String id = lock.get("ID").asText();
        String proof = "'Lock': {'ID': '%s'}".formatted(id);
        assertThat(lock.get("LockDelay").asText()).isEqualTo("15s");
        assertThat(api.get("/v1/var/leader").json().at("/Items/name").asText()).isEqualTo("nobody");

        assertThat(List.of(
                        api.put("/v1/var/leader?lock-acquire", "{}"),
                        api.put("/v1/var/leader", "{'Items': {'name': 'other'}}"),
                        api.put("/v1/var/leader?lock-renew", "{'Lock': {'ID': 'other'}}"),
                        api.put("/v1/var/leader?lock-release", "{'Lock': {'ID': 'other'}}"),
                        api.delete("/v1/var/leader")))
                .allMatch(reply -> reply.status() == 409 && !reply.text().contains(id));
        api.put("/v1/var/leader", "{'Items': {'name': 'me'}, %s}".formatted(proof))
                .json();
        assertThat(api.get("/v1/var/leader").json().get("Lock")).isEqualTo(lock);

        api.put("/v1/var/leader?lock-release", "{%s}".formatted(proof)).json();
        assertThat(api.put("/v1/var/leader", "{'Items': {'name': 'late'}, %s}".formatted(proof))
                        .status())
                .isEqualTo(409);
        assertThat(api.get("/v1/var/leader").text()).contains("\"me\"").doesNotContain("Lock");
        assertThat(api.get("/v1/audit/events").text()).contains("LockAcquired").doesNotContain(id);
    }

    @Test
    void aRenewalReachesOnlyTheLeaderAndFailsOnceTheLockHasLapsed() {
        String proof = "{'Lock': {'ID': 'mine'}}";
        long acquired = api.put("/v1/var/leader?lock-acquire", proof).index();

        assertThat(api.put("/v1/var/leader?lock-renew", proof).index()).isEqualTo(acquired);
        assertThat(api.cluster.renewals()).containsExactly("default/leader");

        api.cluster.must(new VariableCommand.Expire("default/leader", acquired));
        api.put("/v1/var/leader?lock-renew", proof).isRefused(409, "does not hold");
        assertThat(api.put("/v1/var/leader?lock-acquire", "{}").status())
                .as("during the delay")
                .isEqualTo(409);
        api.put("/v1/var/absent?lock-renew", proof).isRefused(404, "variable");
    }
}
