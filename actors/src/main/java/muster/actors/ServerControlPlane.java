package muster.actors;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.actors.duty.Collector;
import muster.actors.gateway.Gateway;
import muster.actors.leader.LeaderReadings;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.protocol.control.ClusterHealth;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.History;
import muster.protocol.control.Operations;
import muster.protocol.control.Reading;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Origin;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;
import muster.scheduler.Scheduler;

/** Offers the parts of one server to its HTTP routes. */
final class ServerControlPlane implements ControlPlane {
    private final ServerSettings settings;
    private final View view;
    private final Gateway gateway;
    private final History history;
    private final Operations operations;
    private final Executor planners;
    private final Supplier<LeaderReadings> leaderReadings;
    private final BooleanSupplier archiveOnHold;

    ServerControlPlane(
            ServerSettings settings,
            View view,
            Gateway gateway,
            History history,
            Operations operations,
            Executor planners,
            Supplier<LeaderReadings> leaderReadings,
            BooleanSupplier archiveOnHold) {
        this.settings = settings;
        this.view = view;
        this.gateway = gateway;
        this.history = history;
        this.operations = operations;
        this.planners = planners;
        this.leaderReadings = leaderReadings;
        this.archiveOnHold = archiveOnHold;
    }

    @Override
    public ClusterState view() {
        return view.state();
    }

    @Override
    public Runnable listen(Consumer<ViewUpdate> listener) {
        return view.listen(listener);
    }

    @Override
    public CompletionStage<ClusterState> read(Consistency consistency) {
        return gateway.read(consistency);
    }

    @Override
    public CompletionStage<Outcome> submit(Command<?> command, Origin origin) {
        return gateway.submissions().submit(command, origin);
    }

    @Override
    public Duration heartbeat(String nodeId) {
        gateway.heartbeat(nodeId);
        return settings.heartbeats().ttl(view.state().nodes().entities().size());
    }

    @Override
    public void renewSession(String sessionId) {
        gateway.renewSession(sessionId);
    }

    @Override
    public ClusterStatus status() {
        return gateway.contact().status(settings.self());
    }

    @Override
    public Operations operations() {
        return operations;
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public CompletionStage<PlanPreview> preview(JobSpec spec) {
        return read(Consistency.DEFAULT)
                .thenApplyAsync(state -> Scheduler.preview(state, spec, Ticker.SYSTEM.wall()), planners);
    }

    @Override
    public CompletionStage<Void> collectGarbage() {
        Collector collector = new Collector(view, gateway.submissions(), settings.gc(), Ticker.SYSTEM, planners);
        return read(Consistency.DEFAULT).thenCompose(state -> collector.collect(true));
    }

    @Override
    public List<Reading> readings() {
        LeaderReadings leader = leaderReadings.get();
        ClusterState state = view.state();
        ClusterStatus status = status();
        ClusterHealth health = new ClusterHealth(status, operations.servers());
        return List.of(
                gauge("broker.total_ready", leader.evaluations().ready()),
                gauge("broker.total_unacked", leader.evaluations().out()),
                gauge("broker.total_waiting", leader.evaluations().delayed()),
                gauge("blocked_evals.total_blocked", leader.evaluations().blocked()),
                gauge("heartbeat.active", leader.timedNodes()),
                gauge("heartbeat.rationed", leader.withheldVerdicts()),
                new Reading("nomad.nomad.heartbeat.invalidate", (double) leader.verdicts(), true),
                gauge("sequencer.queued", leader.writes()),
                gauge("writes.waiting", gateway.submissions().waiting()),
                gauge("journal.index", state.index()),
                gauge("journal.available", status.journalProblem() == null ? 1 : 0),
                gauge("journal.checkpoints_on_hold", archiveOnHold.getAsBoolean() ? 1 : 0),
                gauge("broker.paused", state.settings().scheduler().brokerPaused() ? 1 : 0),
                gauge("autopilot.healthy", health.isHealthy() ? 1 : 0),
                gauge("autopilot.failure_tolerance", health.failureTolerance()),
                gauge("leader.epoch", state.ledger().epoch()),
                gauge("leader.is_leader", status.leads() ? 1 : 0),
                gauge("leader.last_contact", status.lastContact().toMillis()));
    }

    private static Reading gauge(String name, long value) {
        return new Reading("nomad.nomad." + name, (double) value, false);
    }
}
