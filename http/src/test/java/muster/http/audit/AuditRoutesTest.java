package muster.http.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.query.Answer;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.control.History;
import muster.protocol.control.MemoryCluster;
import muster.protocol.journal.Origin;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuditRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    @Test
    void entriesAreFilteredAndOutliveWhatTheyConcern() {
        api.register(SampleJobs.service("web", 1));
        api.cluster.advance(Duration.ofHours(1));
        api.cluster.run(new NodeCommand.Register(SampleNodes.node("worker"), Node.hashOf("s")), Origin.of("client"));
        api.cluster.advance(Duration.ofHours(1));
        api.delete("/v1/job/web?purge=true");

        assertThat(api.get("/v1/audit/events?entity=job/default/web").each("Type"))
                .containsExactly("JobRegistered", "EvaluationCreated", "JobPurged", "EvaluationCreated");
        assertThat(api.get("/v1/audit/events?type=EvaluationCreated").each("Cause"))
                .containsExactly("1", "4");
        for (String query : List.of(
                "entity=node",
                "actor=client",
                "from=3&to=3",
                "since=2026-01-01T01:00:00Z&until=2026-01-01T01:00:00Z")) {
            assertThat(api.get("/v1/audit/events?" + query).each("Index"))
                    .as(query)
                    .containsExactly("3");
        }
        api.get("/v1/audit/events?entity=jobs/web").isRefused(400, "jobs/web");
        api.get("/v1/audit/events?type=JobRegistred").isRefused(400, "JobRegistred");
        api.cluster.oldest = 3;
        api.get("/v1/audit/events?from=2").isRefused(410, "3");
        assertThat(api.get("/v1/audit/events").each("Index")).containsExactly("3", "4", "5");
    }

    @Test
    void pagesFollowOneAnother() {
        Stream.of("a", "b").forEach(name -> api.register(SampleJobs.service(name, 1)));

        RunningApi.Response first = api.get("/v1/audit/events?per_page=3");
        RunningApi.Response second =
                api.get("/v1/audit/events?per_page=3&next_token=" + first.header("X-Nomad-NextToken"));

        assertThat(first.each("Index")).containsExactly("1", "2", "3");
        assertThat(second.each("Index")).containsExactly("4");
        assertThat(second.header("X-Nomad-NextToken")).isEmpty();
    }

    @Test
    void secretsAreRedacted() {
        api.put("/v1/var/db", "{'Items': {'password': 'hunter2'}}");
        api.cluster.leaderless = true;
        api.cluster.must(new WatchCommand.Define(
                "w", new WatchDefinition(new WatchTarget.AllClients(), "http://127.0.0.1/hunter2")));

        RunningApi.Response log = api.get("/v1/audit/events?stale");

        assertThat(log.text()).doesNotContain("hunter2");
        assertThat(log.json().at("/0/Event/Variable/Items").asText()).isEqualTo("[redacted]");
        assertThat(log.json().at("/1/Event/Definition/Target/Type").asText()).isEqualTo("AllClients");
    }

    @Test
    void aPageThatFindsNothingStopsAfterABoundedSearch() {
        History endless = new MemoryCluster() {
            @Override
            public CompletionStage<Found> search(Search search, int limit) {
                return CompletableFuture.completedFuture(new Found(List.of(), search.beyond(search.start())));
            }
        };

        Answer page = new Page(10)
                .fill(new Past(endless, ClusterState.EMPTY), Search.between(1, 10_000_000), Page.entries(any -> true));

        assertThat(page.nextToken()).isEqualTo(Long.toString(Page.MOST_STEPS + 1));
    }

    @Test
    void pagesCanRunFromTheNewestBack() {
        Stream.of("a", "b", "c").forEach(name -> api.register(SampleJobs.service(name, 1)));
        String registrations = "/v1/audit/events?reverse=true&type=jobregistered&per_page=2";

        RunningApi.Response first = api.get(registrations);
        RunningApi.Response second = api.get(registrations + "&next_token=" + first.header("X-Nomad-NextToken"));

        assertThat(first.each("Index")).containsExactly("5", "3");
        assertThat(second.each("Index")).containsExactly("1");
        assertThat(second.header("X-Nomad-NextToken")).isEmpty();
        assertThat(api.get(registrations + "&at=4").each("Index")).containsExactly("3", "1");
    }

    @Test
    void theRangeNamesTheEndsOfWhatIsKeptAndTurnsATimeIntoAnIndex() {
        for (String name : List.of("a", "b", "c")) {
            api.register(SampleJobs.service(name, 1));
            api.cluster.advance(Duration.ofHours(1));
        }
        api.cluster.oldest = 3;

        assertThat(api.get("/v1/audit/range?at=2026-01-01T01:30:00Z").json()).isEqualTo(RunningApi.parse("""
                        {"Oldest": {"Index": 3, "Time": "2026-01-01T01:00:00Z"},
                         "Newest": {"Index": 6, "Time": "2026-01-01T02:00:00Z"},
                         "At": {"Index": 4, "Time": "2026-01-01T01:00:00Z"}}"""));
        api.get("/v1/audit/range?at=7").isRefused(400, "future");
        api.get("/v1/audit/range?at=1").isRefused(410, "oldest index kept is 3");
    }

    @Test
    void oneAllocationIsFoundByItsShortId() {
        api.register(SampleJobs.service("web", 2));
        String node = api.cluster.register(SampleNodes.node("worker"));
        String id = api.cluster.place(RunningApi.job("web"), node, 0).id();
        api.cluster.place(RunningApi.job("web"), node, 1);
        api.cluster.report(id, ClientStatus.RUNNING, null);

        assertThat(api.get("/v1/audit/events?allocation=" + id.substring(0, 8)).each("Index"))
                .containsExactly("4", "6");
        api.get("/v1/audit/events?allocation=5b").isRefused(400, "first 8 characters");
    }
}
