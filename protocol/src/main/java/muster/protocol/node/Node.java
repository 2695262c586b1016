package muster.protocol.node;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.PortClaim;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/**
 * The state of a node entity.
 *
 * @param secretHash the SHA-256 of the secret by which its client proves who it is
 * @param notes the latest few, oldest first
 */
public record Node(
        NodeInfo info,
        @Sensitive Bytes secretHash,
        NodeStatus status,
        Instant statusSince,
        Maintenance maintenance,
        List<NodeNote> notes,
        Occupancy occupancy) {
    private static final int NOTES_KEPT = 10;

    public static EntityId entity(String nodeId) {
        return new EntityId(EntityKind.NODE, nodeId);
    }

    public static Bytes hashOf(String secret) {
        return Bytes.sha256(Bytes.utf8(secret));
    }

    public String id() {
        return info.id();
    }

    public PSortedMap<String, Allocation> allocations() {
        return occupancy.allocations();
    }

    public Capacity free() {
        return info.usable().minus(occupancy.used());
    }

    public boolean acceptsWork() {
        return status == NodeStatus.READY && maintenance.eligible() && maintenance.drain() == null;
    }

    /** Why the claim cannot be granted, or null if it can. */
    public @Nullable String obstacleTo(Claim claim) {
        if (free().lacking(claim.resources()) != null) {
            return "needs %s; free are %s".formatted(claim.resources().describe(), free().describe());
        }
        for (PortClaim port : claim.ports()) {
            if (occupancy.ports().containsKey(port.value())
                    || info.network().reservedPorts().contains(port.value())) {
                return "port %d is taken".formatted(port.value());
            }
        }
        return null;
    }

    public Node with(Allocation allocation) {
        return new Node(info, secretHash, status, statusSince, maintenance, notes, occupancy.with(allocation));
    }

    public Node without(String allocationId) {
        return new Node(info, secretHash, status, statusSince, maintenance, notes, occupancy.without(allocationId));
    }

    Node withInfo(NodeInfo changed) {
        return new Node(changed, secretHash, status, statusSince, maintenance, notes, occupancy);
    }

    Node withStatus(NodeStatus changed, Instant at) {
        return new Node(info, secretHash, changed, at, maintenance, notes, occupancy);
    }

    Node withMaintenance(Maintenance changed) {
        return new Node(info, secretHash, status, statusSince, changed, notes, occupancy);
    }

    Node noting(Instant at, String subsystem, String message) {
        List<NodeNote> latest = Stream.concat(notes.stream(), Stream.of(new NodeNote(at, subsystem, message)))
                .skip(Math.max(0, notes.size() + 1 - NOTES_KEPT))
                .toList();
        return new Node(info, secretHash, status, statusSince, maintenance, latest, occupancy);
    }
}
