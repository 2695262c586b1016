package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.JobId;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import org.junit.jupiter.api.Test;

class AuditRightsTest extends GuardedApi {
    private static final String TEAM_A = "namespace 'team-a' { policy = 'read' }";

    @Test
    void aCollectedAllocationIsExplainedOnlyToThoseWhoMayReadItsJob() {
        String node = api.cluster.register(SampleNodes.node("worker"));
        String ours = collected(jobIn("team-a", "ours"), node);
        String theirs = collected(jobIn("team-b", "theirs"), node);
        api.cluster.must(new NodeCommand.DeclareSilent(node, NodeStatus.DOWN, Duration.ofSeconds(20)));
        String secret = token(TEAM_A);

        List<String> life = List.of("AllocationPlaced", "AllocationReported", "AllocationRemoved");
        assertThat(get(secret, "/v1/audit/why/allocation/" + ours).each("Type")).isEqualTo(life);
        assertThat(get(secret, "/v1/audit/events?entity=node").each("Type")).isEqualTo(life);
        for (String path : List.of(
                "allocation/" + theirs,
                "allocation/" + api.cluster.newId(),
                "job/theirs?namespace=team-b",
                "node/" + node)) {
            get(secret, "/v1/audit/why/" + path).isRefused(403, "Permission denied");
        }
    }

    @Test
    void aDiffAndEarlierValuesHoldOnlyWhatMayBeReadToday() {
        long before = api.cluster.view().index();
        jobIn("team-a", "ours");
        jobIn("team-b", "theirs");
        api.cluster.register(SampleNodes.node("worker"));
        consul(ROOT, "PUT", "/v1/kv/open/key", "a").json();
        consul(ROOT, "PUT", "/v1/kv/closed/key", "b").json();
        put(ROOT, "/v1/var/db?namespace=team-b", "{'Items': {'password': 'hunter2'}}")
                .json();
        String secret = token(TEAM_A, "key_prefix 'open/' { policy = 'read' }");
        String diff = "/v1/audit/diff?from=" + before;

        assertThat(get(secret, diff).json().findValuesAsText("ID")).containsExactly("ours", "team-a", "open/key");
        assertThat(get(ROOT, diff).text()).contains("theirs", "token", "db").doesNotContain(secret, "hunter2");
        assertThat(get(secret, "/v1/audit/key/open/key").each("Value")).containsExactly("YQ==");
        get(secret, "/v1/audit/key/closed/key").isRefused(403, "Permission denied");
        get("", diff).isRefused(403, "Permission denied");
    }

    private String collected(JobId job, String node) {
        String id = api.cluster.place(job, node, 0).id();
        api.cluster.report(id, ClientStatus.COMPLETE, null);
        api.cluster.must(new AllocationCommand.Collect(node, List.of(id)));
        return id;
    }
}
