package muster.http.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.http.query.Listing.Position;
import muster.protocol.control.MemoryCluster;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgeOrderTest {
    private final MemoryCluster cluster = new MemoryCluster();
    private final AgeOrder ages = new AgeOrder();

    private static List<Position> sorted(ClusterState state) {
        return state.stampsOf(Table.JOB).rows().entrySet().stream()
                .map(row -> new Position(row.getValue().createIndex(), row.getKey()))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void followsRowsThatComeGoAndComeBackAndARestore(long seed) {
        Random random = new Random(seed);
        cluster.listen(ages::changed);
        List<ClusterState> states = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            JobId job = new JobId("default", "job-" + random.nextInt(12));
            if (step % 70 == 69) {
                cluster.restore(states.get(random.nextInt(states.size())));
            } else if (cluster.view().currentVersion(job) != null && random.nextBoolean()) {
                cluster.must(new JobCommand.Stop(job, true, cluster.newId()));
            } else {
                cluster.register(SampleJobs.batch(job.id(), 1 + step));
            }
            states.add(cluster.view());

            ClusterState past = states.get(Math.max(0, step - random.nextInt(8)));
            if (random.nextInt(4) == 0 && ages.of(past, Table.JOB) != null) {
                assertThat(ages.of(past, Table.JOB)).containsExactlyElementsOf(sorted(past));
            } else if (random.nextInt(4) == 0) {
                assertThat(ages.of(cluster.view(), Table.JOB)).containsExactlyElementsOf(sorted(cluster.view()));
            }
        }
    }

    @Test
    void hasNoOrderForAStateOfWhichItHasNotHeardAndStartsAgainAfterAGap() {
        cluster.register(SampleJobs.batch("first", 1));
        assertThat(ages.of(cluster.view(), Table.JOB)).hasSize(1);

        cluster.register(SampleJobs.batch("unheard", 1));
        assertThat(ages.of(cluster.view(), Table.JOB)).isNull();

        cluster.listen(ages::changed);
        cluster.register(SampleJobs.batch("heard", 1));
        assertThat(ages.of(cluster.view(), Table.JOB))
                .containsExactlyElementsOf(sorted(cluster.view()))
                .hasSize(3);
    }

    @Test
    void anOrderIsKeptWhileItIsUsedAndGivenUpWhenItFallsFarBehind() {
        cluster.register(SampleJobs.batch("web", 1));
        ClusterState state = cluster.view();
        Set<Position> first = ages.of(state, Table.JOB);
        assertThat(ages.of(state, Table.JOB)).isSameAs(first);

        Set<Row> many = IntStream.range(0, AgeOrder.MOST_ROWS_BEHIND)
                .mapToObj(n -> Table.KEY.row("key-" + n))
                .collect(Collectors.toSet());
        ages.changed(new ViewUpdate(state, state, cluster.entries(), many));

        assertThat(ages.of(state, Table.JOB)).isEqualTo(first).isNotSameAs(first);
    }
}
