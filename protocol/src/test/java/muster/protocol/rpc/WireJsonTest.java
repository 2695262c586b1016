package muster.protocol.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.allocation.Allocation;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pcollections.TreePMap;

class WireJsonTest {
    private record Older(String name) {}

    private record Newer(
            String name, List<Integer> added, @Nullable Older inner, SortedMap<Integer, Duration> waits) {}

    private static <T extends Record> T read(String json, Class<T> type) {
        return WireJson.PLAIN.read(json.getBytes(StandardCharsets.UTF_8), type);
    }

    @Test
    void aJobWithItsAllocationComesBackEqual() {
        MemoryCluster cluster = new MemoryCluster();
        JobSpec job = SampleJobs.withEnv(SampleJobs.service("web", 1), "GREETING", "héllo \"\n\u0000");
        cluster.register(job);
        Allocation allocation = cluster.place(JobId.of(job), cluster.register(SampleNodes.node("one")), 0);
        AwaitAllocations.Answer answer = new AwaitAllocations.Answer(
                7,
                List.of(allocation),
                List.of(cluster.view().versionOf(allocation)),
                List.of(allocation.id()),
                List.of());

        assertThat(WireJson.PLAIN.read(WireJson.PLAIN.write(answer), AwaitAllocations.Answer.class))
                .isEqualTo(answer);
    }

    @Test
    void releasesThatDifferInFieldsUnderstandEachOther() {
        Newer newer = new Newer("a", List.of(1), new Older("b"), TreePMap.singleton(3, Duration.ofSeconds(2)));

        assertThat(WireJson.PLAIN.read(WireJson.PLAIN.write(newer), Newer.class))
                .isEqualTo(newer);
        assertThat(WireJson.PLAIN.read(WireJson.PLAIN.write(newer), Older.class))
                .isEqualTo(new Older("a"));
        assertThat(read("{\"name\":\"a\"}", Newer.class)).isEqualTo(new Newer("a", List.of(), null, TreePMap.empty()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{",
                "{} {}",
                "{\"name\":[]}",
                "{\"added\":[null]}",
                "{\"added\":[\"x\"]}",
                "{\"waits\":{\"1\":\"soon\"}}"
            })
    void malformedInputIsRefusedInOneLine(String json) {
        assertThatThrownBy(() -> read(json, Newer.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("malformed Newer: ")
                .hasMessageNotContaining("\n");
    }

    @Test
    void aMissingRecordIsNamed() {
        assertThatThrownBy(() -> read("{}", Register.class)).hasMessageContaining("\"info\" is missing");
    }

    @Test
    void endlessNestingIsRefused() {
        assertThatThrownBy(() -> read("{\"unknown\":" + "[".repeat(200_000), Older.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("nesting depth");
    }
}
