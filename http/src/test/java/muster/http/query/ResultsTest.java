package muster.http.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import muster.http.edge.WorkPool;
import muster.http.json.Json;
import muster.http.nomad.job.JobQueries;
import muster.protocol.control.MemoryCluster;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;

class ResultsTest {
    @Test
    void theCacheStaysWithinItsBytes() {
        MemoryCluster cluster = new MemoryCluster();
        IntStream.range(0, 200).forEach(n -> cluster.register(SampleJobs.service("job-" + n, 1)));
        try (WorkPool pool = new WorkPool("test", 1)) {
            Results results = new Results(cluster::view, pool, 50_000);

            IntStream.range(0, 200)
                    .forEach(n ->
                            results.read(JobQueries.ONE.of("default/job-" + n)).join());

            assertThat(results.cachedBytes()).isPositive().isLessThanOrEqualTo(50_000);
        }
    }

    @Test
    void aReadNeverSharesAnEvaluationThatBeganBeforeAWriteItMustSee() {
        MemoryCluster cluster = new MemoryCluster();
        cluster.register(SampleJobs.service("first", 1));
        Gated query = new Gated(new Semaphore(0), new Semaphore(0));
        try (WorkPool pool = new WorkPool("test", 2)) {
            Results results = new Results(cluster::view, pool, 50_000);
            CompletableFuture<Result> early = results.read(query);
            query.entered().acquireUninterruptibly();
            CompletableFuture<Result> sharing = results.read(query);

            cluster.register(SampleJobs.service("second", 1));
            CompletableFuture<Result> late = results.read(query);
            query.mayLeave().release(2);

            assertThat(sharing.join().answer()).isSameAs(early.join().answer());
            assertThat(late.join().index()).isGreaterThan(early.join().index());
        }
    }

    private record Gated(Semaphore entered, Semaphore mayLeave) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            entered.release();
            mayLeave.acquireUninterruptibly();
            return Answer.of(Json.array().add(state.index()));
        }
    }
}
