package muster.protocol.control;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.fold.Fold;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Entry;
import muster.protocol.journal.Origin;
import muster.protocol.journal.RestoreSnapshot;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.journal.Write;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.SampleNodes;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;

/** A control plane of one thread and no I/O: it decides and folds each command at once, on a clock that tests move. */
public class MemoryCluster implements ControlPlane, History {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    public static final ServerInfo SELF =
            new ServerInfo("server-1", "global", "dc1", "127.0.0.1", 4648, "127.0.0.1:4647", "127.0.0.1:4646", "0.1.0");

    private final List<Entry> entries = new ArrayList<>();
    private final List<Consumer<ViewUpdate>> listeners = new CopyOnWriteArrayList<>();
    private final List<String> renewals = new CopyOnWriteArrayList<>();
    private final Random random = new Random(1);
    private volatile ClusterState state = ClusterState.EMPTY;
    private volatile Instant now = START;

    public Instant now() {
        return now;
    }

    public synchronized void advance(Duration time) {
        now = now.plus(time);
    }

    public String newId() {
        return Ids.next(random);
    }

    public synchronized List<Entry> entries() {
        return List.copyOf(entries);
    }

    public Outcome run(Command<?> command) {
        return run(command, Origin.ANONYMOUS);
    }

    public synchronized Outcome run(Command<?> command, Origin origin) {
        EntityId entity = command.entity();
        Deliberation deliberation = new Deliberation(entity, state.entity(entity), state, now);
        Decision<?> decision = deliberation.consider(command);
        if (decision.refusal() != null) {
            return decision.refusal();
        }
        if (decision.events().isEmpty()) {
            return new Outcome.Unchanged(state.index());
        }
        CommandId id = CommandId.until(now.plusSeconds(15), random);
        deliberation.adopt(new Write.Part(id, origin, List.copyOf(decision.events())));
        Write write = deliberation.toWrite(state.ledger().markOf(entity), random.nextLong());
        Batch batch = new Batch(Batch.indexAfter(state.index(), List.of(write)), now, List.of(write));
        ViewUpdate update = ViewUpdate.of(state, batch.entries());
        entries.addAll(update.entries());
        state = update.after();
        listeners.forEach(listener -> listener.accept(update));
        return new Outcome.Applied(batch.firstIndex(), batch.lastIndex());
    }

    public long restore(ClusterState snapshot) {
        return must(new RestoreSnapshot(
                new SnapshotRestored(-1, 1, Bytes.EMPTY, snapshot.index(), snapshot.time(), snapshot)));
    }

    /** Runs a command that the test expects not to be refused. */
    public long must(Command<?> command) {
        Outcome outcome = run(command);
        if (outcome instanceof Refusal refusal) {
            throw new AssertionError("refused: " + refusal.message());
        }
        return outcome.reached();
    }

    /** Returns the identifier of the evaluation. */
    public String register(JobSpec spec) {
        String evaluationId = newId();
        must(JobCommand.Register.of(spec, evaluationId));
        return evaluationId;
    }

    /** Returns the identifier of the node. */
    public String register(NodeInfo node) {
        must(new NodeCommand.Register(node, Node.hashOf(SampleNodes.SECRET)));
        return node.id();
    }

    /** Places one allocation of the job's first group without a scheduler. */
    public Allocation place(JobId job, String nodeId, int index) {
        Allocation allocation = SampleNodes.allocation(newId(), state.currentVersion(job), nodeId, index);
        must(new AllocationCommand.ApplyPlan(nodeId, List.of(new AllocationEvent.AllocationPlaced(allocation))));
        return allocation;
    }

    /** Reports as a client would. {@code healthy} is null while there is no verdict. */
    public void report(String allocationId, ClientStatus status, Boolean healthy) {
        Allocation allocation = state.allocation(allocationId);
        must(SampleNodes.report(allocation, status, healthy, now));
    }

    @Override
    public ClusterState view() {
        return state;
    }

    @Override
    public Runnable listen(Consumer<ViewUpdate> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    @Override
    public CompletionStage<ClusterState> read(Consistency consistency) {
        return CompletableFuture.completedFuture(state);
    }

    @Override
    public CompletionStage<Outcome> submit(Command<?> command, Origin origin) {
        return CompletableFuture.completedFuture(run(command, origin));
    }

    @Override
    public Duration heartbeat(String nodeId) {
        return Duration.ofSeconds(10);
    }

    @Override
    public void renewSession(String sessionId) {
        renewals.add(sessionId);
    }

    /** The sessions that were renewed, in order. */
    public List<String> renewals() {
        return List.copyOf(renewals);
    }

    @Override
    public ClusterStatus status() {
        return new ClusterStatus(SELF, SELF, Duration.ZERO, List.of(new ClusterStatus.Member(SELF, true)), null);
    }

    @Override
    public Operations operations() {
        throw new UnavailableException("this cluster has no keys and no checkpoints");
    }

    @Override
    public History history() {
        return this;
    }

    @Override
    public CompletionStage<PlanPreview> preview(JobSpec spec) {
        return CompletableFuture.failedFuture(new UnavailableException("this cluster has no scheduler"));
    }

    @Override
    public CompletionStage<Void> collectGarbage() {
        return CompletableFuture.failedFuture(new UnavailableException("this cluster has no collector"));
    }

    @Override
    public List<Reading> readings() {
        return List.of(new Reading("nomad.nomad.journal.index", (double) state.index(), false));
    }

    @Override
    public CompletionStage<Long> oldestIndex() {
        return CompletableFuture.completedFuture(1L);
    }

    @Override
    public CompletionStage<List<Entry>> entriesFrom(long index, int limit) {
        return CompletableFuture.completedFuture(
                entries().stream().skip(Math.max(0, index - 1)).limit(limit).toList());
    }

    @Override
    public CompletionStage<Found> search(Search search, int limit) {
        Found found = Found.among(entries(), search, limit);
        return CompletableFuture.completedFuture(
                found.entries().size() < limit ? new Found(found.entries(), search.exhausted()) : found);
    }

    @Override
    public CompletionStage<ClusterState> stateAt(long index) {
        return CompletableFuture.completedFuture(
                Fold.apply(ClusterState.EMPTY, entries().subList(0, (int) index)));
    }

    @Override
    public CompletionStage<Long> indexAt(Instant time) {
        return CompletableFuture.completedFuture(
                entries().stream().filter(entry -> !entry.time().isAfter(time)).count());
    }
}
