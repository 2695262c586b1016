package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.policy.UpdateStrategy;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class RolloutTest {
    private static final String WEB = "web";

    private final Simulation cluster = Simulation.of("a", "b", "c");

    private static JobSpec web(int count, String release, UnaryOperator<UpdateStrategy> update) {
        return withUpdate(release(service(WEB, count), release), update);
    }

    private static JobSpec web(int count, String release) {
        return web(count, release, update -> update);
    }

    private static JobSpec canaried(int count, String release, int canaries) {
        return web(count, release, update -> update.with(UpdateStrategy::canary, canaries));
    }

    private Allocation newest() {
        return cluster.all(WEB).get(cluster.all(WEB).size() - 1);
    }

    private DeploymentStatus status() {
        return cluster.deployment(WEB).status();
    }

    private void promote(String... groups) {
        cluster.perform(
                new DeploymentCommand.Promote(id(WEB), cluster.deployment(WEB).id(), List.of(groups), cluster.newId()));
    }

    private void pause(boolean paused) {
        cluster.perform(
                new DeploymentCommand.Pause(id(WEB), cluster.deployment(WEB).id(), paused, cluster.newId()));
    }

    @Test
    void aFirstDeploymentPlacesEverythingAndSucceedsOnceAllIsHealthy() {
        Evaluation evaluation = cluster.submit(web(3, "one"));
        assertThat(evaluation.result().deploymentId())
                .isEqualTo(cluster.deployment(WEB).id());
        assertThat(status()).isEqualTo(DeploymentStatus.RUNNING);

        assertThat(cluster.bringUp(WEB)).isEqualTo(3);

        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
        assertThat(cluster.view().currentVersion(id(WEB)).stable()).isTrue();
    }

    @Test
    void anUnchangedJobChangesNothing() {
        cluster.deploy(web(2, "one"));
        List<Allocation> before = cluster.all(WEB);

        cluster.submit(web(2, "one"));

        assertThat(cluster.all(WEB)).isEqualTo(before);
        assertThat(cluster.view().job(id(WEB)).deployments()).hasSize(1);
    }

    @Test
    void aDestructiveUpdateReplacesMaxParallelAtATime() {
        cluster.deploy(web(5, "old"));

        cluster.submit(web(5, "new", update -> update.with(UpdateStrategy::maxParallel, 2)));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 0, 1, 1);
        assertThat(cluster.view().allocation(newest().placement().previous()).name())
                .isEqualTo(newest().name());

        cluster.report(newest().id(), ClientStatus.RUNNING, true);
        cluster.settle();
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 1, 1, 1);

        cluster.bringUpAll(WEB);
        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1, 1, 1, 1);
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void maxParallelZeroReplacesEverythingWithoutADeployment() {
        cluster.submit(web(3, "old", update -> update.with(UpdateStrategy::maxParallel, 0)));
        cluster.submit(web(3, "new", update -> update.with(UpdateStrategy::maxParallel, 0)));

        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1, 1);
        assertThat(cluster.deployment(WEB)).isNull();
    }

    @Test
    void onlyGroupsWhoseTasksCanSeeTheChangeAreReplaced() {
        JobSpec old = plusGroup(web(1, "old"), "cache", 1);
        cluster.deploy(old);

        cluster.deploy(old.with(JobSpec::priority, 80)
                .withGroup(GROUP, group -> group.with(GroupSpec::meta, TreePMap.singleton("build", "2"))));

        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1);
        assertThat(cluster.all(WEB)).map(Allocation::group).containsExactlyInAnyOrder(GROUP, GROUP, "cache");
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aNewConstraintMovesOnlyWhatBreaksIt() {
        cluster.deploy(withConstraints(web(2, "one"), onNode("a")));

        cluster.deploy(withConstraints(web(2, "one"), new Constraint("", "distinct_hosts", "true")));

        assertThat(cluster.nodesOf(WEB)).hasSize(2).doesNotHaveDuplicates();
        assertThat(cluster.all(WEB)).hasSize(3);
    }

    @Test
    void aReplacementMayUseTheRoomAndPortOfWhatItReplaces() {
        cluster.deploy(withPorts(withResources(web(3, "old"), 4000, 8000), port("http", 80)));
        cluster.deploy(withPorts(withResources(web(3, "new"), 4000, 8000), port("http", 80)));

        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1, 1);
    }

    @Test
    void anUpdateThatFitsNowhereStopsNothingAndFailsAtItsDeadline() {
        cluster.deploy(web(2, "old"));
        cluster.submit(withResources(web(2, "new"), 100, 9000));

        cluster.pass(Duration.ofMinutes(10));
        assertThat(status()).isEqualTo(DeploymentStatus.RUNNING);
        cluster.pass(Duration.ofSeconds(1));

        assertThat(cluster.deployment(WEB).description()).isEqualTo("Failed due to progress deadline");
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0);
    }

    @Test
    void timeWithoutAListeningLeaderDoesNotCountAgainstTheDeadline() {
        cluster.submit(web(1, "one"));
        String deployment = cluster.deployment(WEB).id();
        Instant elected = cluster.now().plus(Duration.ofHours(1));

        assertThat(DeploymentReview.of(cluster.view(), deployment, elected.plusSeconds(600), elected))
                .isEmpty();
        assertThat(DeploymentReview.of(cluster.view(), deployment, elected.plusSeconds(601), elected))
                .singleElement()
                .isInstanceOf(DeploymentCommand.Fail.class);
    }

    @Test
    void scalingDownStopsTheHighestNames() {
        cluster.deploy(web(3, "one"));
        cluster.deploy(web(1, "one"));

        assertThat(cluster.only(WEB).name()).isEqualTo("web.app[0]");
        assertThat(cluster.all(WEB)).hasSize(3);
    }

    @Test
    void aFailedAllocationIsRetriedButTheRolloutGoesNoFurther() {
        cluster.deploy(web(3, "old"));
        cluster.submit(web(3, "bad"));

        cluster.end(newest(), ClientStatus.FAILED);
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0);
        cluster.pass(Duration.ofSeconds(30));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 1);

        cluster.pass(Duration.ofMinutes(10));
        cluster.end(newest(), ClientStatus.FAILED);
        cluster.pass(Duration.ofHours(1));
        assertThat(status()).isEqualTo(DeploymentStatus.FAILED);
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0);
    }

    @Test
    void withoutAProgressDeadlineOneUnhealthyAllocationRevertsTheJob() {
        cluster.deploy(web(2, "good"));
        cluster.submit(web(
                2,
                "bad",
                update -> update.with(UpdateStrategy::autoRevert, true)
                        .with(UpdateStrategy::progressDeadline, Duration.ZERO)));
        String failing = cluster.deployment(WEB).id();

        cluster.end(newest(), ClientStatus.FAILED);
        cluster.bringUpAll(WEB);

        assertThat(cluster.view().deployment(failing).description()).endsWith("rolling back to job version 0");
        assertThat(cluster.versionsOf(WEB)).containsExactly(2, 2);
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aPausedDeploymentPlacesNothingAndHasNoDeadline() {
        cluster.deploy(web(2, "old"));
        cluster.submit(web(2, "new"));
        pause(true);

        cluster.bringUpAll(WEB);
        cluster.pass(Duration.ofHours(1));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 1);

        pause(false);
        cluster.bringUpAll(WEB);
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aHealthyCanaryWaitsForPromotionAsLongAsItTakes() {
        cluster.deploy(canaried(3, "old", 1));
        cluster.deploy(canaried(3, "new", 1));
        Allocation canary = newest();
        cluster.pass(Duration.ofHours(1));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 0, 1);

        promote();
        cluster.bringUpAll(WEB);

        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1, 1);
        assertThat(cluster.live(WEB)).contains(canary);
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void canariesPromoteThemselvesAndThoseBeyondTheCountStop() {
        cluster.deploy(web(2, "old"));
        cluster.submit(withUpdate(canaried(2, "new", 3), update -> update.with(UpdateStrategy::autoPromote, true)));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 1, 1, 1);

        cluster.bringUp(WEB);

        assertThat(cluster.versionsOf(WEB)).containsExactly(1, 1);
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void groupsArePromotedSeparately() {
        cluster.deploy(plusGroup(canaried(1, "old", 1), "cache", 1));
        cluster.deploy(plusGroup(canaried(1, "new", 1), "cache", 1));

        promote("cache");

        assertThat(cluster.live(WEB)).map(Allocation::group).containsExactlyInAnyOrder(GROUP, GROUP, "cache");
        assertThat(status()).isEqualTo(DeploymentStatus.RUNNING);
    }

    @Test
    void beforePromotionALostAllocationReturnsInItsOldVersion() {
        cluster.deploy(canaried(3, "old", 1));
        cluster.deploy(canaried(3, "new", 1));

        cluster.silence(newest().nodeId(), NodeStatus.DOWN);

        assertThat(cluster.all(WEB)).hasSize(6);
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 0, 1);
    }

    @Test
    void theCanariesOfAFailedOrSupersededDeploymentStop() {
        cluster.deploy(canaried(2, "old", 1));
        cluster.deploy(canaried(2, "second", 1));
        cluster.deploy(canaried(2, "third", 1));
        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0, 2);

        cluster.perform(
                new DeploymentCommand.Fail(id(WEB), cluster.deployment(WEB).id(), "by hand", cluster.newId()));

        assertThat(cluster.versionsOf(WEB)).containsExactly(0, 0);
    }

    @Test
    void stoppingAJobCancelsItsDeploymentAndStopsEverything() {
        cluster.submit(web(2, "one"));

        cluster.perform(new JobCommand.Stop(id(WEB), false, cluster.newId()));

        assertThat(status()).isEqualTo(DeploymentStatus.CANCELLED);
        assertThat(cluster.live(WEB)).isEmpty();
    }

    @Test
    void aJobRegisteredRightAfterAPurgeInheritsNothing() {
        cluster.deploy(web(1, "one"));
        Allocation earlier = cluster.only(WEB);

        cluster.must(new JobCommand.Stop(id(WEB), true, cluster.newId()));
        cluster.deploy(web(1, "one"));

        assertThat(cluster.only(WEB).id()).isNotEqualTo(earlier.id());
        assertThat(status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aPreviewCountsEachKindOfChange() {
        Function<JobSpec, PlanPreview.GroupChanges> changes = job ->
                Scheduler.preview(cluster.view(), job, cluster.now()).groups().get(GROUP);
        assertThat(changes.apply(web(2, "old"))).isEqualTo(new PlanPreview.GroupChanges(2, 0, 0, 0, 0, 0, 0, 0));
        cluster.deploy(web(2, "old"));

        assertThat(changes.apply(web(2, "old"))).isEqualTo(new PlanPreview.GroupChanges(0, 0, 0, 0, 0, 0, 2, 0));
        assertThat(changes.apply(web(1, "old"))).isEqualTo(new PlanPreview.GroupChanges(0, 1, 0, 1, 0, 0, 0, 0));
        assertThat(changes.apply(web(2, "new"))).isEqualTo(new PlanPreview.GroupChanges(0, 0, 0, 0, 1, 0, 1, 0));
        assertThat(changes.apply(canaried(2, "new", 1)))
                .isEqualTo(new PlanPreview.GroupChanges(0, 0, 0, 0, 0, 1, 2, 0));
        assertThat(Scheduler.preview(cluster.view(), withResources(web(2, "old"), 1, 9000), cluster.now())
                        .failures())
                .containsOnlyKeys(GROUP);
        assertThatThrownBy(() -> changes.apply(batch(WEB, 1))).hasMessageContaining("type cannot change");
    }

    @Test
    void aRevertReplacesTheBadAllocationWithoutWaitingForThoseItUpdatesInPlace() {
        cluster.deploy(web(2, "old"));
        cluster.submit(web(2, "new"));

        Evaluation back = cluster.submit(web(2, "old"));

        assertThat(cluster.versionsOf(WEB)).containsExactly(2, 2);
        assertThat(back.result().changes().get(SampleJobs.GROUP))
                .isEqualTo(new PlanPreview.GroupChanges(0, 0, 0, 1, 1, 0, 0, 0));
    }

    @Test
    void aRolloutKeepsThePriorityOfItsFirstEvaluation() {
        cluster.deploy(web(2, "old"));
        cluster.perform(
                new JobCommand.Register(web(2, "new"), null, false, null, false, 6, cluster.newId(), false, 80));
        cluster.bringUpAll(WEB);

        assertThat(cluster.view().job(id(WEB)).evaluations().values())
                .filteredOn(evaluation -> evaluation.trigger() == Trigger.DEPLOYMENT_WATCHER)
                .isNotEmpty()
                .allMatch(evaluation -> evaluation.priority() == 80);
    }

    @Test
    void aGroupCannotBeScaledDuringItsRollout() {
        cluster.submit(web(2, "old"));
        JobCommand scale = new JobCommand.Scale(id(WEB), SampleJobs.GROUP, 3, "", false, cluster.newId(), "", null);
        assertThat(cluster.run(scale)).asString().contains("active deployment");

        cluster.bringUpAll(WEB);
        cluster.perform(scale);

        assertThat(cluster.live(WEB)).hasSize(3);
    }
}
