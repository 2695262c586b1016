package muster.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.Spread;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time to plan one evaluation, on nodes that run four allocations each and of which a constraint admits nine in ten. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx1g", "-XX:+UseSerialGC"})
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 5, time = 1)
public class PlacementBenchmark {
    private static final int MANY = 10_000;

    @Param({"500", "5000"})
    public int nodes;

    private Simulation cluster;
    private Evaluation one;
    private Evaluation many;
    private Evaluation manySpread;
    private long seed;

    @Setup
    public void buildCluster() {
        cluster = new Simulation(1);
        for (int n = 0; n < nodes; n++) {
            cluster.register(new Machine("n" + n, 16_000, 32_768)
                    .in("dc" + n % 3)
                    .meta("rack", "r" + n % 10)
                    .info());
        }
        cluster.work(pending(job("resident", 4 * nodes)));
        one = pending(job("one", 1));
        many = pending(job("many", MANY));
        manySpread = pending(
                job("spread", MANY).with(JobSpec::spreads, List.of(new Spread("${meta.rack}", 100, List.of()))));
        assertThat(placeMany().nodes().stream()
                        .mapToInt(part -> part.steps().size())
                        .sum())
                .isEqualTo(MANY);
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public Plan placeOne() {
        return plan(one);
    }

    @Benchmark
    public Plan placeMany() {
        return plan(many);
    }

    @Benchmark
    public Plan placeManyWithSpread() {
        return plan(manySpread);
    }

    private Plan plan(Evaluation evaluation) {
        return Scheduler.plan(cluster.view(), evaluation, cluster.now(), seed++);
    }

    private Evaluation pending(JobSpec job) {
        String evaluationId = cluster.register(job);
        return cluster.view().evaluation(evaluationId);
    }

    private static JobSpec job(String id, int count) {
        return SampleJobs.withConstraints(
                SampleJobs.withPorts(SampleJobs.service(id, count), SampleJobs.port("http", 0)), Scenario.NOT_RACK_0);
    }
}
