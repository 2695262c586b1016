package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.protocol.allocation.Allocation;
import muster.protocol.job.JobCommand;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.spec.JobSpec;
import org.junit.jupiter.api.Test;

class PreemptionTest {
    private final Simulation cluster = Simulation.of("a");

    private static JobSpec sized(String id, int priority, int memoryMb) {
        return withResources(service(id, 1), 100, memoryMb).with(JobSpec::priority, priority);
    }

    private void allowServicesToPreempt() {
        SchedulerSettings.Preemption preemption = new SchedulerSettings.Preemption(true, false, true, false);
        cluster.perform(new SettingsCommand.ConfigureScheduler(
                new SchedulerSettings(SchedulerSettings.Algorithm.BINPACK, preemption, false, false, false), null));
    }

    @Test
    void onceEnabledItEvictsWorkThatReturnsWhenThereIsRoom() {
        cluster.deploy(sized("filler", 20, 6000));
        Allocation victim = cluster.only("filler");
        cluster.submit(sized("urgent", 80, 6000));
        assertThat(cluster.live("urgent")).isEmpty();

        allowServicesToPreempt();

        Allocation winner = cluster.only("urgent");
        assertThat(winner.placement().preempted()).containsExactly(victim.id());
        assertThat(cluster.current(victim).desire().preemptedBy()).isEqualTo(winner.id());
        cluster.perform(new JobCommand.Stop(id("urgent"), false, cluster.newId()));
        assertThat(cluster.only("filler").placement().previous()).isEqualTo(victim.id());
    }

    @Test
    void itTakesTheLowestPriorityAndNoMoreThanItNeeds() {
        allowServicesToPreempt();
        List.of(sized("low", 10, 3000), sized("tiny", 10, 100), sized("middle", 30, 3000))
                .forEach(cluster::deploy);
        Allocation low = cluster.only("low");

        cluster.submit(sized("urgent", 80, 4000));

        assertThat(cluster.only("urgent").placement().preempted()).containsExactly(low.id());
    }

    @Test
    void aPriorityLessThanTenAboveEvictsNothing() {
        allowServicesToPreempt();
        cluster.deploy(sized("peer", 50, 6000));

        cluster.submit(sized("close", 59, 6000));
        assertThat(cluster.live("close")).isEmpty();
        cluster.submit(sized("clear", 60, 6000));
        assertThat(cluster.live("clear")).hasSize(1);
    }

    @Test
    void aSystemJobEvictsTheHolderOfItsPortByDefault() {
        cluster.deploy(withPorts(service("holder", 1), port("http", 80)));
        JobSpec proxy = withPorts(system("proxy"), port("http", 80)).with(JobSpec::priority, 70);
        assertThat(Scheduler.preview(cluster.view(), proxy, cluster.now()).preemptedAllocations())
                .containsExactly(cluster.only("holder").id());

        cluster.submit(proxy);

        assertThat(cluster.live("proxy")).hasSize(1);
        assertThat(cluster.live("holder")).isEmpty();
    }
}
