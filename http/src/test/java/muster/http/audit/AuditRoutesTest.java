package muster.http.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.query.Answer;
import muster.protocol.control.History;
import muster.protocol.control.MemoryCluster;
import muster.protocol.journal.Entry;
import muster.protocol.journal.Origin;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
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
    void aPageThatFindsNothingStopsAfterABoundedScan() {
        api.register(SampleJobs.service("web", 1));
        Entry sample = api.cluster.entries().get(0);
        History endless = new MemoryCluster() {
            @Override
            public CompletionStage<List<Entry>> entriesFrom(long index, int limit) {
                return CompletableFuture.completedFuture(LongStream.range(index, index + limit)
                        .mapToObj(at -> new Entry(
                                at, sample.time(), sample.entity(), sample.event(), "", 0, sample.command(), 0))
                        .toList());
            }
        };

        Answer page = new PageScan(endless, Runnable::run, entry -> false, 1, 10_000_000, 10)
                .start()
                .join();

        assertThat(page.nextToken()).isEqualTo(Long.toString(PageScan.MOST_SCANNED + 1));
    }
}
