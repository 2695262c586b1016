package muster.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.actors.leader.LeaderReadings;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.audit.Verification;
import muster.persistence.log.Annex;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.entity.EntityKind;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.fold.Change;
import muster.protocol.job.Job;
import muster.protocol.job.JobEvent;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Entry;
import muster.protocol.node.Node;
import muster.protocol.node.NodeEvent;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.SampleJobs;
import muster.protocol.variable.VariableEvent;
import muster.protocol.view.ClusterState;

/** One checker for each promise. Each looks at the journal and at what callers were told, after the faults have healed. */
final class Promises {
    private final World world;
    private final Users users;
    private final Set<String> healthy;
    private final List<Change> changes = new ArrayList<>();

    Promises(World world, Users users, List<SimulatedClient> clients) {
        this.world = world;
        this.users = users;
        healthy = clients.stream()
                .filter(client -> !client.dead)
                .map(client -> client.info.id())
                .collect(Collectors.toSet());
        Position position = Position.START;
        ClusterState state = ClusterState.EMPTY;
        for (StoredBatch batch : world.journal.batches.values()) {
            for (Entry entry : batch.openAfter(position, Annex.NONE).entries()) {
                changes.add(Change.of(state, entry));
                state = changes.get(changes.size() - 1).after();
            }
            position = batch.position();
        }
    }

    private <E> List<E> events(Class<E> type) {
        return changes.stream()
                .map(change -> change.entry().event())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    void onlyDeadNodesGoDown() {
        assertThat(changes)
                .as("P1: verdicts on healthy nodes")
                .filteredOn(change -> change.entry().event() instanceof NodeEvent.NodeFellSilent)
                .map(Change::entry)
                .filteredOn(entry -> healthy.contains(entry.entity().key()))
                .isEmpty();
        assertThat(world.truth().nodes().entities().values())
                .as("P1: a node that died is down")
                .allMatch(node -> healthy.contains(node.id()) == (node.status() == NodeStatus.READY));
    }

    void readersShareTheLeaderAndLeaveNothing() {
        assertThat(users.questionsPerStorm).as("P2: questions for one storm").allMatch(questions -> questions <= 2);
        users.open.forEach((server, waiting) -> assertThat(server.isCrashed() ? 0 : waiting.get())
                .as("P2: requests left on %s", server.name)
                .isZero());
    }

    void acknowledgedWritesTookEffectOnce() {
        users.acknowledged.forEach((index, command) -> assertThat(
                        changes.get((int) (index - 1)).entry().entity())
                .as("P4: the entity of acknowledged entry %d", index)
                .isEqualTo(command.entity()));
        List<Integer> written = events(VariableEvent.VariableWritten.class).stream()
                .map(event -> Users.valueOf(event.variable()))
                .toList();
        assertThat(written)
                .as("P4: each check-and-set builds on the one before")
                .isEqualTo(IntStream.rangeClosed(1, written.size()).boxed().toList());
        assertThat(users.increments)
                .as("P4: acknowledged increments")
                .doesNotHaveDuplicates()
                .allMatch(increment -> increment.value()
                        == Users.valueOf(changes.get((int) (increment.index() - 1))
                                .after()
                                .variables()
                                .get(Users.COUNTER)));
        assertThat(events(JobEvent.JobScaled.class))
                .as("P4: commands that took effect")
                .map(event -> event.scaling().message())
                .doesNotHaveDuplicates();
        assertThat(users.reads).as("P4: reads see earlier writes").allMatch(read -> read.saw() >= read.mustSee());
    }

    void noNodeWasOvercommitted() {
        for (Change change : changes) {
            if (change.entry().event() instanceof AllocationEvent.AllocationPlaced placed) {
                Node node = change.after().node(placed.allocation().nodeId());
                long claimed = node.allocations().values().stream()
                        .filter(Allocation::isLive)
                        .mapToLong(allocation -> allocation.claim().resources().memoryMb())
                        .sum();
                assertThat(claimed)
                        .as("P4: memory claimed at index %d", change.entry().index())
                        .isLessThanOrEqualTo(node.info().usable().memoryMb());
            }
        }
    }

    void everyViewIsTheReplay() {
        assertThat(new OfflineJournal(world.journal.storage()).verify(index -> {}))
                .as("P6: the journal")
                .isInstanceOf(Verification.Sound.class);
        for (SimulatedServer server : world.servers) {
            assertThat(server.view.state())
                    .as("P6: the view of %s", server.name)
                    .isEqualTo(world.truth());
        }
        assertThat(changes)
                .as("P6: every entry names an actor and an earlier cause")
                .map(Change::entry)
                .allMatch(entry -> !entry.actor().isEmpty() && entry.cause() < entry.index());
    }

    void tasksOutliveTheControlPlane() {
        List<Allocation> steady = world.truth().allocationsOf(JobId.of(Users.STEADY));
        assertThat(steady)
                .as("P7: allocations of a job that nobody changed")
                .allMatch(allocation -> allocation.isLive() == healthy.contains(allocation.nodeId()));
    }

    /** Every job has its allocations, once each, or is known to be waiting for room. */
    void workWasPlaced() {
        ClusterState state = world.truth();
        assertThat(state.jobs().attention()).as("jobs that need an evaluation").isEmpty();
        for (Job job : state.jobs().entities().values()) {
            JobVersion current = job.current();
            int wanted = current == null || current.stopped()
                    ? 0
                    : SampleJobs.group(current.spec()).count();
            List<String> live = state.allocationsOf(job.id()).stream()
                    .filter(Allocation::isLive)
                    .map(Allocation::name)
                    .toList();
            Collection<Evaluation> evaluations = job.evaluations().values();
            boolean blocked = evaluations.stream().anyMatch(each -> each.status() == EvaluationStatus.BLOCKED);
            assertThat(evaluations).as("evaluations of %s", job.id()).noneMatch(Evaluation::isReady);
            assertThat(live)
                    .as("live allocations of %s", job.id())
                    .doesNotHaveDuplicates()
                    .hasSizeBetween(blocked ? 0 : wanted, wanted);
        }
    }

    /** To be asked after everything was purged and collected. */
    static void nothingIsLeft(World world) {
        ClusterState state = world.truth();
        assertThat(state.jobs()).as("P5: job tables").isEqualTo(ClusterState.EMPTY.jobs());
        assertThat(List.of(
                        state.nodes().allocations(),
                        state.nodes().byJob(),
                        state.nodes().versionUsers(),
                        state.nodes().retainedVersions()))
                .as("P5: allocation tables")
                .allMatch(Map::isEmpty);
        assertThat(state.ledger().marks().keySet()).as("P5: marks").noneMatch(id -> id.kind() == EntityKind.JOB);
        assertThat(state.stamps().keySet())
                .as("P5: stamps")
                .filteredOn(table -> table.name().matches("JOB.*|ALLOCATION.*|EVALUATION|DEPLOYMENT"))
                .allMatch(table -> state.stampsOf(table).rows().isEmpty());
        for (SimulatedServer server : world.servers) {
            assertThat(server.gateway.submissions().waiting())
                    .as("P5: writes waiting")
                    .isZero();
            assertThat(server.readings.evaluations()).as("P5: the broker").isEqualTo(LeaderReadings.NONE.evaluations());
        }
    }
}
