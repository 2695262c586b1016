package muster.actors.duty;

import java.time.Duration;
import muster.protocol.allocation.Allocation;
import muster.protocol.node.Node;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.view.ClusterState;

/** Tells a node that is down from one that its jobs are willing to wait for. */
public final class Disconnection {
    private Disconnection() {}

    /** Whether a live allocation on the node belongs to a group that tolerates its silence. */
    public static boolean isAwaited(ClusterState state, Node node) {
        return node.allocations().values().stream().filter(Allocation::isLive).anyMatch(allocation -> {
            GroupSpec group = state.versionOf(allocation).spec().group(allocation.group());
            Disconnect disconnect = group == null ? null : group.disconnect();
            Duration patience = disconnect == null ? null : disconnect.lostAfter();
            return patience != null && !patience.isZero();
        });
    }
}
