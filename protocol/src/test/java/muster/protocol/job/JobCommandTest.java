package muster.protocol.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.Trigger;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;

class JobCommandTest {
    private static final JobId WEB = new JobId("default", "web");

    private final MemoryCluster cluster = new MemoryCluster();

    private static JobSpec release(int number) {
        return SampleJobs.withEnv(SampleJobs.service("web", 1), "RELEASE", String.valueOf(number));
    }

    private Job job() {
        return cluster.view().job(WEB);
    }

    private Outcome registerExpecting(long index, JobSpec spec) {
        return cluster.run(new JobCommand.Register(spec, null, false, index, false, 6, cluster.newId(), false, 0));
    }

    @Test
    void anUnchangedJobIsEvaluatedAgainAndKeepsItsVersionAndIndex() {
        cluster.register(release(1));
        cluster.register(release(1));

        assertThat(job().versions()).containsOnlyKeys(0);
        assertThat(job().evaluations()).hasSize(2);
        assertThat(cluster.view().stamp(Table.JOB_SPEC.row(WEB)).modifyIndex()).isOne();
    }

    @Test
    void anEnforcedIndexMustBeThatOfTheSpecification() {
        assertThat(registerExpecting(5, release(1)))
                .isEqualTo(new Refusal(Refusal.Code.CONFLICT, "Enforcing job modify index 5: job does not exist"));
        assertThat(registerExpecting(0, release(1))).isInstanceOf(Outcome.Applied.class);
        assertThat(registerExpecting(0, release(2))).isInstanceOf(Refusal.class);
        assertThat(registerExpecting(1, release(2))).isInstanceOf(Outcome.Applied.class);
    }

    @Test
    void theHistoryKeepsSixVersionsAmongThemTheStableOneAndEveryTaggedOneBesides() {
        cluster.register(release(0));
        cluster.must(new JobCommand.Tag(WEB, null, "golden", ""));
        cluster.register(release(1));
        cluster.must(new JobCommand.SetStability(WEB, 1, true));

        IntStream.range(2, 12).forEach(number -> cluster.register(release(number)));

        assertThat(job().versions()).containsOnlyKeys(0, 1, 7, 8, 9, 10, 11);
    }

    @Test
    void stoppingAndRevertingMakeVersions() {
        cluster.register(release(0));
        cluster.register(release(1));

        cluster.must(new JobCommand.Stop(WEB, false, cluster.newId()));
        assertThat(job().current().stopped()).isTrue();
        cluster.must(new JobCommand.Revert(WEB, 0, 2, cluster.newId()));

        assertThat(job().current()).satisfies(current -> {
            assertThat(current.number()).isEqualTo(3);
            assertThat(current.stopped()).isFalse();
            assertThat(current.spec()).isEqualTo(release(0));
        });
    }

    @Test
    void aJobsTypeCannotChangeUntilItIsPurged() {
        cluster.register(release(0));
        VersionRef first = job().current().ref();
        Command<?> asBatch = JobCommand.Register.of(SampleJobs.batch("web", 1), cluster.newId());
        assertThat(cluster.run(asBatch)).isInstanceOf(Refusal.class);

        cluster.must(new JobCommand.Stop(WEB, true, cluster.newId()));
        cluster.must(asBatch);

        assertThat(job().current().number()).isZero();
        assertThat(job().current().ref()).isNotEqualTo(first);
    }

    @Test
    void anEvaluationIsMergedIntoOneThatIsReady() {
        cluster.register(release(0));
        Evaluation another = Evaluation.pending(cluster.newId(), job().current(), Trigger.NODE_UPDATE);

        assertThat(cluster.run(new EvaluationCommand.Evaluate(another, true))).isInstanceOf(Outcome.Unchanged.class);
        assertThat(cluster.run(new EvaluationCommand.Evaluate(another, false))).isInstanceOf(Outcome.Applied.class);
    }

    @Test
    void aTagCanBeDescribedAgainButNotPutOnASecondVersion() {
        cluster.register(release(0));
        cluster.must(new JobCommand.Tag(WEB, null, "golden", ""));
        cluster.must(new JobCommand.Tag(WEB, null, "golden", "known good"));
        cluster.register(release(1));

        assertThat(job().versions().get(0).tag().description()).isEqualTo("known good");
        assertThat(cluster.run(new JobCommand.Tag(WEB, null, "golden", ""))).isInstanceOf(Refusal.class);
    }

    @Test
    void eachGroupKeepsItsOwnScalingHistory() {
        cluster.register(SampleJobs.plusGroup(release(0), "busy", 1));
        cluster.must(new JobCommand.Scale(WEB, SampleJobs.GROUP, null, "once", false, cluster.newId(), "", null));
        for (int n = 0; n < 25; n++) {
            cluster.must(new JobCommand.Scale(WEB, "busy", null, "remark " + n, false, cluster.newId(), "", null));
        }

        assertThat(job().scaling())
                .extracting(ScalingRecord::message)
                .hasSize(21)
                .startsWith("remark 24")
                .endsWith("remark 5", "once");
    }
}
