package muster.http.event;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import muster.http.RunningApi;
import muster.http.TroubledCluster;
import muster.http.Wire;
import muster.protocol.allocation.Allocation;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventStreamTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final TroubledCluster cluster = api.cluster;

    private long register(String name, int padding) {
        long index = cluster.view().index() + 1;
        cluster.register(SampleJobs.batch(name, 1).withMeta(Map.of("padding", "x".repeat(padding))));
        return index;
    }

    private Wire lines(String query) {
        Wire stream = api.open("/v1/event/stream?" + query);
        assertThat(stream.head()).contains(" 200 ", "application/json");
        return stream;
    }

    private static List<JsonNode> events(Wire stream, int count) {
        List<JsonNode> events = new ArrayList<>();
        while (events.size() < count) {
            RunningApi.parse(stream.line()).path("Events").forEach(events::add);
        }
        return events;
    }

    private static List<String> keys(Wire stream, int count) {
        return events(stream, count).stream()
                .map(event -> event.get("Key").asText())
                .toList();
    }

    private static List<String> names(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "job-" + n).toList();
    }

    @Test
    void aReaderGetsOnlyItsTopicsAndKeysFromNowOn() {
        String node = cluster.register(SampleNodes.node("worker"));
        register("web", 0);
        Wire stream = lines("topic=Job:web&topic=Allocation:web");

        register("noise", 0);
        cluster.place(RunningApi.job("noise"), node, 0);
        Allocation placed = cluster.place(RunningApi.job("web"), node, 0);
        api.delete("/v1/job/web?purge=true");

        List<JsonNode> events = events(stream, 3);
        assertThat(events)
                .map(event ->
                        event.get("Topic").asText() + " " + event.get("Type").asText())
                .containsExactly("Job PlanResult", "Allocation PlanResult", "Job JobDeregistered");
        assertThat(events.get(1).at("/Payload/Allocation/ID").asText()).isEqualTo(placed.id());
        assertThat(events.get(2).at("/Payload/Deleted").asBoolean()).isTrue();
        assertThat(cluster.foldsOfThePast).hasValue(0);
    }

    @Test
    void aRestoreIsOneEventForEachTopicAndWakesQueries() {
        register("web", 0);
        ClusterState snapshot = cluster.view();
        long later = register("later", 0);
        Wire stream = lines("topic=Job:web&topic=NodePool");
        CompletableFuture<RunningApi.Response> query =
                api.getLater("/v1/jobs?index=" + cluster.view().index());
        api.awaitParked(2);

        cluster.restore(snapshot);
        api.delete("/v1/job/web");

        assertThat(query.join().each("ID")).containsExactly("web");
        assertThat(query.join().index()).isGreaterThan(later);
        assertThat(events(stream, 3))
                .map(event ->
                        event.get("Topic").asText() + " " + event.get("Type").asText())
                .containsExactlyInAnyOrder("Job SnapshotRestored", "NodePool SnapshotRestored", "Job JobDeregistered");
    }

    @Test
    void resumingFromTheJournalJoinsTheLiveStreamWithoutGapOrRepeat() {
        List<Long> indexes =
                names(0, 100).stream().map(name -> register(name, 0)).toList();

        Wire from = lines("topic=Job&index=" + indexes.get(10));
        Wire after = api.stream("/v1/event/stream?topic=Job&index=1", "Last-Event-ID: " + indexes.get(10));
        names(100, 150).forEach(name -> register(name, 0));

        assertThat(keys(from, 140)).isEqualTo(names(10, 150));
        Wire.Frame frame = after.frame();
        assertThat(frame.id())
                .isEqualTo(indexes.get(11))
                .isEqualTo(frame.data().get("Index").asLong());
    }

    @Test
    void aStalledReaderDelaysNobodyHoldsLittleAndMissesNothing() {
        Wire stalled = lines("topic=Job");
        Wire healthy = lines("topic=Job");

        for (String name : names(0, 60)) {
            register(name, 400_000);
            assertThat(keys(healthy, 1)).containsExactly(name);
        }

        assertThat(api.metric("nomad.http.event_buffer_bytes")).isLessThanOrEqualTo(EventFeed.DEFAULT_BUFFER_BYTES);
        assertThat(keys(stalled, 60)).isEqualTo(names(0, 60));
        assertThat(cluster.foldsOfThePast).hasPositiveValue();
    }

    @Test
    void whatCannotBeStreamedIsRefusedBeforeTheStreamBegins() {
        names(0, 5).forEach(name -> register(name, 0));
        cluster.oldest = 5;

        api.get("/v1/event/stream?index=4").isRefused(410, "oldest index kept is 5");
        api.get("/v1/event/stream?topic=Jobs").isRefused(400, "Jobs");
        assertThat(keys(lines("index=5&topic=Job"), 1)).containsExactly("job-2");
    }
}
