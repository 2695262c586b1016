package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Periodic;
import org.junit.jupiter.api.Test;

class PeriodicLaunchesTest {
    private static final JobSpec HOURLY = periodic("backup", "@hourly");

    private final Simulation cluster = Simulation.of("a");

    private static String child(int hour) {
        return "backup/periodic-"
                + MemoryCluster.START.plus(Duration.ofHours(hour)).getEpochSecond();
    }

    private List<String> children() {
        return cluster.view()
                .jobsStartingWith("default/backup/")
                .map(job -> job.id().id())
                .toList();
    }

    @Test
    void aChildRunsWhenItIsDue() {
        cluster.register(HOURLY);
        assertThat(Scheduler.preview(cluster.view(), HOURLY, cluster.now()).nextLaunch())
                .isEqualTo("2026-01-01T01:00:00Z");

        cluster.pass(Duration.ofSeconds(3599));
        assertThat(children()).isEmpty();
        cluster.pass(Duration.ofSeconds(1));

        assertThat(children()).containsExactly(child(1));
        assertThat(cluster.live(child(1))).hasSize(1);
    }

    @Test
    void aLeaderThatDiesHalfWayCausesNoSecondLaunch() {
        cluster.register(HOURLY);
        cluster.advance(Duration.ofHours(1));
        cluster.must(PeriodicLaunches.due(cluster.view(), id("backup"), cluster.now())
                .get(0));

        cluster.pass(Duration.ofMinutes(5));

        assertThat(children()).containsExactly(child(1));
        assertThat(cluster.all(child(1))).hasSize(1);
    }

    @Test
    void oneLaunchStandsForAllThatAnOutageMissed() {
        cluster.register(HOURLY);

        cluster.pass(Duration.ofMinutes(330));
        cluster.pass(Duration.ofMinutes(30));

        assertThat(children()).containsExactly(child(1), child(6));
    }

    @Test
    void aLaunchThatWouldOverlapIsSkipped() {
        cluster.register(HOURLY.edit(JobSpec::periodic, periodic -> periodic.with(Periodic::prohibitOverlap, true)));
        cluster.pass(Duration.ofHours(1));
        cluster.pass(Duration.ofHours(1));
        cluster.end(cluster.only(child(1)), ClientStatus.COMPLETE);

        cluster.pass(Duration.ofHours(1));

        assertThat(children()).containsExactly(child(1), child(3));
    }

    @Test
    void aDisabledScheduleLaunchesNothing() {
        cluster.register(HOURLY.edit(JobSpec::periodic, periodic -> periodic.with(Periodic::enabled, false)));
        cluster.pass(Duration.ofHours(2));
        assertThat(children()).isEmpty();
    }
}
