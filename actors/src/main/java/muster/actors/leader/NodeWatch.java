package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import muster.actors.broker.Broker;
import muster.actors.duty.Disconnection;
import muster.actors.heartbeat.HeartbeatTimers;
import muster.actors.time.Reminder;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Permit;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.view.ClusterState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what the heartbeat timers decide: it sends their inquiries, submits their verdicts and says so. */
final class NodeWatch {
    private static final Logger LOG = LoggerFactory.getLogger(NodeWatch.class);

    private final Court court;
    private final long epoch;
    private final HeartbeatTimers timers;
    private final Reminder rationing = new Reminder();
    private final AtomicLong verdicts = new AtomicLong();

    NodeWatch(Court court, long epoch, LongSupplier serials) {
        this.court = court;
        this.epoch = epoch;
        timers = new HeartbeatTimers(court.heartbeats(), serials);
    }

    void open(ClusterState state, long now) {
        timers.open(state, now);
    }

    void follow(ClusterState state, String nodeId, long now) {
        timers.follow(state, nodeId, now);
    }

    void heard(List<String> nodeIds, long now) {
        nodeIds.forEach(nodeId -> timers.heard(nodeId, now));
    }

    void renew(long now) {
        timers.renew(now);
    }

    boolean stands(long serial, long now) {
        return timers.stands(serial, now);
    }

    void inquire(Set<String> servers, long now) {
        ToServer inquiry = timers.inquire(servers, now);
        if (inquiry != null) {
            servers.forEach(server -> court.post().toServer(server, inquiry));
        }
    }

    void testify(ToLeader.Testimony testimony, ClusterState state, long now) {
        for (HeartbeatTimers.Verdict verdict : timers.testify(testimony, now)) {
            declare(requireNonNull(state.node(verdict.nodeId())), verdict, state);
        }
        if (timers.withheld() == 0) {
            rationing.clear();
        } else if (rationing.isDue(now)) {
            LOG.warn(
                    "many nodes fell silent at once, which points to the network: verdicts are rationed, and {} wait",
                    timers.withheld());
        }
    }

    private void declare(Node node, HeartbeatTimers.Verdict verdict, ClusterState state) {
        NodeStatus status = Disconnection.isAwaited(state, node) ? NodeStatus.DISCONNECTED : NodeStatus.DOWN;
        Origin origin = Origin.of("heartbeat").under(new Permit(epoch, verdict.serial()));
        Stages.whenDone(
                court.submitter().submit(new NodeCommand.DeclareSilent(node.id(), status, verdict.silence()), origin),
                outcome -> {
                    if (outcome instanceof Outcome.Applied) {
                        verdicts.incrementAndGet();
                        LOG.warn(
                                "node {} ({}) is {}: no server has heard it for {} s",
                                node.info().name(),
                                Ids.brief(node.id()),
                                status.label(),
                                verdict.silence().toSeconds());
                    }
                },
                failure -> LOG.error("a verdict on node {} was lost", node.id(), failure));
    }

    LeaderReadings readings(Broker.Counts evaluations, int writes) {
        return new LeaderReadings(evaluations, timers.timed(), timers.withheld(), verdicts.get(), writes);
    }
}
