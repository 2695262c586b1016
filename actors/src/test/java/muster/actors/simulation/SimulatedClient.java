package muster.actors.simulation;

import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.entity.Command;
import muster.protocol.journal.Origin;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;

/** A node's agent: it sends heartbeats, moves on from a server that stalls or has no leader, and runs what it is given. */
final class SimulatedClient {
    private static final long STEP_MILLIS = 500;

    final NodeInfo info;
    boolean dead;

    private final World world;
    private int server;
    private long busyUntil;

    SimulatedClient(World world, String name) {
        this.world = world;
        info = SampleNodes.node(name, 4000, 2048);
        world.timeline.every(STEP_MILLIS, () -> {
            if (!dead) {
                step();
            }
            return !dead;
        });
    }

    private void step() {
        SimulatedServer current = world.servers.get(server);
        if (current.isAwake()) {
            current.gateway.heartbeat(info.id());
        }
        if (!current.isAwake() || !current.status().relaysHeartbeats()) {
            server = (server + 1) % world.servers.size();
            return;
        }
        Node node = current.view.state().node(info.id());
        if (node == null || node.status() != NodeStatus.READY) {
            submit(current, new NodeCommand.Register(info, Node.hashOf(SampleNodes.SECRET)));
            return;
        }
        SortedMap<String, ClientReport> reports = new TreeMap<>();
        node.allocations().values().forEach(allocation -> reports.putAll(reportOn(allocation)));
        if (!reports.isEmpty()) {
            submit(current, new AllocationCommand.Report(info.id(), reports));
        }
    }

    private Map<String, ClientReport> reportOn(Allocation allocation) {
        Instant now = world.timeline.ticker.wall();
        if (allocation.isLive() && allocation.health() == null) {
            return SampleNodes.report(allocation, ClientStatus.RUNNING, true, now)
                    .reports();
        }
        return allocation.isLive() || allocation.clientStatus().isTerminal()
                ? Map.of()
                : SampleNodes.report(allocation, ClientStatus.COMPLETE, null, now)
                        .reports();
    }

    private void submit(SimulatedServer through, Command<?> command) {
        if (world.timeline.now() >= busyUntil) {
            busyUntil = world.timeline.now() + 3000;
            through.gateway.submissions().submit(command, Origin.of("client")).thenRun(() -> busyUntil = 0);
        }
    }
}
