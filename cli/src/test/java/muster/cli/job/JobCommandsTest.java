package muster.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobCommandsTest {
    @RegisterExtension
    final FakeAgent agent = new FakeAgent().on("GET /v1/jobs", """
            [{'ID': 'report', 'Namespace': 'sales', 'Type': 'batch', 'Status': 'running', 'ParameterizedJob': true},
             {'ID': 'report/dispatch-1', 'Namespace': 'sales', 'ParentID': 'report', 'Type': 'batch', 'Status': 'dead'},
             {'ID': 'shop', 'Namespace': 'sales', 'Type': 'service', 'Priority': 70, 'Status': 'dead', 'Stop': true},
             {'ID': 'shop-admin', 'Namespace': 'sales', 'Type': 'service', 'Status': 'pending'}]""");

    @Test
    void listsJobs() {
        assertThat(agent.run("job", "status").out())
                .containsPattern("report +batch/parameterized")
                .containsPattern("shop +service +70 +dead \\(stopped\\)");
    }

    @Test
    void anAmbiguousPrefixListsItsMatches() {
        FakeAgent.Ran ran = agent.run("job", "status", "sho");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("matches 2 jobs", "shop-admin");
    }

    @Test
    void statusExplainsWhatIsBlocked() {
        agent.on("GET /v1/job/shop", "{'ID': 'shop', 'Status': 'pending', 'Datacenters': null, 'Periodic': null}")
                .on("GET /v1/job/shop/summary", "{'Summary': {'app': {'Queued': 3}}}")
                .on("GET /v1/job/shop/deployment", "null")
                .on("GET /v1/job/shop/allocations", "[]")
                .on(
                        "GET /v1/job/shop/evaluations",
                        "[{'Status': 'blocked'}, {'FailedTGAllocs': {'app': {'CoalescedFailures': 2}}}]");

        assertThat(agent.run("job", "status", "shop").out())
                .containsPattern("app +3 +0")
                .contains("Placement Failure", "failed to place 3 allocations", "No allocations placed");
        assertThat(agent.last("GET /v1/job/shop").parameter("namespace")).isEqualTo("sales");
    }

    @Test
    void stoppingByAPrefixNeedsAYes() {
        agent.on("DELETE /v1/job/shop-admin", "{'EvalID': ''}");

        assertThat(agent.run("job", "stop", "shop-a").code()).isEqualTo(1);
        assertThat(agent.received("DELETE /v1/job/shop-admin")).isEmpty();

        assertThat(agent.withInput("y\n").run("job", "stop", "-purge", "shop-a").code())
                .isZero();
        assertThat(agent.last("DELETE /v1/job/shop-admin").parameter("purge")).isEqualTo("true");
    }

    @Test
    void aTypoAmongSeveralNamesStopsNone() {
        assertThat(agent.run("job", "stop", "shop", "shpo").code()).isEqualTo(1);
        assertThat(agent.received("DELETE /v1/job/shop")).isEmpty();
    }

    @Test
    void aSlashInAnIdStaysInsideItsSegment() {
        agent.on("GET /v1/job/report%2Fdispatch-1", "{'ID': 'report/dispatch-1'}");

        assertThat(agent.run("job", "inspect", "report/d").out()).contains("\"ID\": \"report/dispatch-1\"");
    }

    @Test
    void dispatchSendsThePayloadToTheParent() {
        agent.on("PUT /v1/job/report/dispatch", "{'DispatchedJobID': 'report/dispatch-2', 'EvalID': 'e1'}");

        FakeAgent.Ran ran = agent.withInput("hi").run("job", "dispatch", "-detach", "-meta", "a=b=c", "rep", "-");

        assertThat(ran.out()).contains("report/dispatch-2", "e1");
        assertThat(agent.last("PUT /v1/job/report/dispatch").body()).contains("\"Payload\":\"aGk=\"", "\"a\":\"b=c\"");
    }

    @Test
    void historyPairsEachVersionWithWhatItChanged() {
        agent.on("GET /v1/job/shop/versions", """
                {'Versions': [{'Version': 1}, {'Version': 0}],
                 'Diffs': [{'Type': 'Edited', 'ID': 'shop', 'Fields': [{'Type': 'Added', 'Name': 'Meta[a]', 'New': 'b'}]}]}""");

        assertThat(agent.run("job", "history", "-p", "shop").out())
                .containsSubsequence("= 1", "+ Meta[a]: \"b\"", "= 0");
        assertThat(agent.run("job", "history", "-version=4", "shop").err()).contains("no version 4; it has [1, 0]");
    }
}
