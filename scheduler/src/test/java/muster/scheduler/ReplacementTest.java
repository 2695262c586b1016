package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.RescheduleAttempt;
import muster.protocol.allocation.Transition;
import muster.protocol.control.MemoryCluster;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.JobCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.policy.Disconnect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplacementTest {
    private static final String JOB = "job";

    private final Simulation cluster = Simulation.of("a", "b");

    private static final Duration RESCHEDULE_DELAY =
            SampleJobs.group(service(JOB, 1)).reschedulePolicy().delay();

    private Allocation deployed(JobSpec job) {
        cluster.deploy(job);
        return cluster.only(JOB);
    }

    private static JobSpec patient(
            Duration lostAfter, boolean replace, Disconnect.Reconcile reconcile, Duration stopAfter) {
        return editGroup(
                service(JOB, 1),
                group -> group.with(GroupSpec::disconnect, new Disconnect(lostAfter, replace, reconcile, stopAfter)));
    }

    private void reconnect(Allocation allocation, ClientStatus status) {
        cluster.register(cluster.view().node(allocation.nodeId()).info());
        cluster.settle();
        cluster.report(allocation.id(), status, null);
        cluster.settle();
    }

    @Test
    void theAllocationsOfADownNodeAreLostAndReplaced() {
        Allocation lost = deployed(service(JOB, 1));

        cluster.silence(lost.nodeId(), NodeStatus.DOWN);

        assertThat(cluster.current(lost).clientStatus()).isEqualTo(ClientStatus.LOST);
        assertThat(cluster.only(JOB).placement().previous()).isEqualTo(lost.id());
    }

    @Test
    void whatAPurgedJobLeftOnADownNodeIsLostToo() {
        Allocation stopping = deployed(service(JOB, 1));
        cluster.perform(new JobCommand.Stop(id(JOB), true, cluster.newId()));

        cluster.silence(stopping.nodeId(), NodeStatus.DOWN);

        assertThat(cluster.all(JOB)).map(Allocation::clientStatus).containsExactly(ClientStatus.LOST);
    }

    @Test
    void aFailedAllocationMovesAfterItsDelayUntilAttemptsRunOutOrAUserInsists() {
        Allocation first = deployed(batch(JOB, 1));
        cluster.end(first, ClientStatus.FAILED);
        cluster.pass(Duration.ofSeconds(4));
        cluster.submit(batch(JOB, 1));
        assertThat(cluster.open(JOB)).map(Evaluation::waitUntil).containsExactly(MemoryCluster.START.plusSeconds(5));

        cluster.pass(Duration.ofSeconds(1));
        Allocation second = cluster.only(JOB);
        assertThat(second.nodeId()).isNotEqualTo(first.nodeId());
        assertThat(second.placement().reschedules())
                .containsExactly(
                        new RescheduleAttempt(cluster.now(), first.id(), first.nodeId(), Duration.ofSeconds(5)));

        cluster.end(second, ClientStatus.FAILED);
        cluster.pass(Duration.ofDays(2));
        cluster.submit(batch(JOB, 1));
        assertThat(cluster.all(JOB)).hasSize(2);

        cluster.mark(second, Transition.FORCE_RESCHEDULE);
        assertThat(cluster.all(JOB)).hasSize(3);
    }

    @Test
    void failuresCloseTogetherShareOneDelayedEvaluation() {
        cluster.deploy(service(JOB, 3));
        cluster.live(JOB).forEach(allocation -> cluster.report(allocation.id(), ClientStatus.FAILED, null));
        cluster.settle();
        assertThat(cluster.open(JOB)).hasSize(1);

        cluster.pass(Duration.ofSeconds(30));
        assertThat(cluster.live(JOB)).hasSize(3);
    }

    @Test
    void aWorkerWhoseClockLagsStillHonoursTheFollowUp() {
        cluster.end(deployed(service(JOB, 1)), ClientStatus.FAILED);
        cluster.advance(Duration.ofSeconds(29));

        cluster.work(cluster.open(JOB).get(0));

        assertThat(cluster.live(JOB)).hasSize(1);
    }

    @Test
    void finishedBatchWorkRunsAgainOnlyForANewVersion() {
        Allocation done = deployed(batch(JOB, 1));
        cluster.end(done, ClientStatus.COMPLETE);
        cluster.silence(done.nodeId(), NodeStatus.DOWN);

        cluster.submit(batch(JOB, 1));
        assertThat(cluster.live(JOB)).isEmpty();
        cluster.submit(release(batch(JOB, 1), "again"));
        assertThat(cluster.live(JOB)).hasSize(1);
    }

    @Test
    void anAllocationThatAUserStopsIsReplacedUnderItsName() {
        Allocation stopped = deployed(batch(JOB, 1));

        cluster.mark(stopped, Transition.REPLACE);

        assertThat(cluster.view().nextAllocation(stopped.id()))
                .isEqualTo(cluster.only(JOB).id());
    }

    @Test
    void aStickyDiskKeepsAReplacementOnItsNode() {
        JobSpec sticky = editGroup(
                service(JOB, 1), group -> group.with(GroupSpec::ephemeralDisk, new EphemeralDisk(true, false, 300)));
        Allocation first = deployed(sticky);
        String other = cluster.nodeOf(first).equals("a") ? "b" : "a";
        cluster.deploy(withResources(withConstraints(service("ballast", 1), onNode(other)), 3000, 6000));

        cluster.mark(first, Transition.REPLACE);

        assertThat(cluster.only(JOB).nodeId()).isEqualTo(first.nodeId());
    }

    @ParameterizedTest
    @CsvSource({"KEEP_ORIGINAL, true", "KEEP_REPLACEMENT, false", "BEST_SCORE, true", "LONGEST_RUNNING, false"})
    void aDisconnectedAllocationIsCoveredForAndOneOfTheTwoStays(Disconnect.Reconcile strategy, boolean originalStays) {
        Allocation original = deployed(patient(Duration.ofHours(1), true, strategy, null));
        cluster.silence(original.nodeId(), NodeStatus.DISCONNECTED);
        cluster.pass(RESCHEDULE_DELAY.minusSeconds(1));
        assertThat(cluster.all(JOB))
                .as("a stand-in waits as any rescheduling does")
                .hasSize(1);
        cluster.pass(Duration.ofSeconds(1));
        cluster.bringUp(JOB);
        assertThat(cluster.live(JOB))
                .map(Allocation::clientStatus)
                .containsExactly(ClientStatus.UNKNOWN, ClientStatus.RUNNING);
        cluster.pass(Duration.ofMinutes(50));

        reconnect(original, ClientStatus.RUNNING); // The sample report says that its task has just started.
        cluster.pass(Duration.ofHours(1));

        assertThat(cluster.only(JOB).id().equals(original.id())).isEqualTo(originalStays);
    }

    @Test
    void theStandInStaysIfTheOriginalFailedMeanwhile() {
        Allocation original = deployed(patient(Duration.ofHours(1), true, Disconnect.Reconcile.KEEP_ORIGINAL, null));
        cluster.silence(original.nodeId(), NodeStatus.DISCONNECTED);

        cluster.pass(RESCHEDULE_DELAY);

        reconnect(original, ClientStatus.FAILED);

        assertThat(cluster.all(JOB)).map(Allocation::isLive).containsExactly(false, true);
    }

    @Test
    void aDisconnectedAllocationIsLostAfterItsTime() {
        Allocation original = deployed(patient(Duration.ofHours(1), true, Disconnect.Reconcile.BEST_SCORE, null));
        cluster.silence(original.nodeId(), NodeStatus.DISCONNECTED);

        cluster.pass(Duration.ofHours(1));

        assertThat(cluster.all(JOB))
                .map(Allocation::clientStatus)
                .containsExactly(ClientStatus.LOST, ClientStatus.PENDING);
    }

    @Test
    void withoutReplaceThereIsNoStandInUntilItIsLost() {
        Allocation original = deployed(patient(Duration.ofHours(1), false, Disconnect.Reconcile.BEST_SCORE, null));
        cluster.silence(original.nodeId(), NodeStatus.DISCONNECTED);

        cluster.pass(Duration.ofMinutes(59));
        assertThat(cluster.only(JOB).clientStatus()).isEqualTo(ClientStatus.UNKNOWN);
        cluster.pass(Duration.ofMinutes(1));
        assertThat(cluster.all(JOB))
                .map(Allocation::clientStatus)
                .containsExactly(ClientStatus.LOST, ClientStatus.PENDING);
    }

    @Test
    void withNeitherReplaceNorATimeOnlyAUserGivesUpOnIt() {
        Allocation original = deployed(patient(Duration.ZERO, false, Disconnect.Reconcile.BEST_SCORE, null));
        cluster.silence(original.nodeId(), NodeStatus.DOWN);
        cluster.pass(Duration.ofHours(2));
        assertThat(cluster.only(JOB).clientStatus()).isEqualTo(ClientStatus.UNKNOWN);

        cluster.mark(original, Transition.REPLACE);

        assertThat(cluster.only(JOB).id()).isNotEqualTo(original.id());
    }

    @Test
    void aSuccessorWaitsUntilTheCutOffClientHasStoppedTheOriginal() {
        Allocation original =
                deployed(patient(Duration.ZERO, true, Disconnect.Reconcile.BEST_SCORE, Duration.ofMinutes(2)));
        cluster.silence(original.nodeId(), NodeStatus.DOWN);

        cluster.pass(Duration.ofSeconds(119));
        assertThat(cluster.live(JOB)).isEmpty();
        cluster.pass(Duration.ofSeconds(1));
        assertThat(cluster.live(JOB)).hasSize(1);
    }
}
