package muster.protocol.node;

import java.util.SortedMap;
import muster.protocol.spec.field.Copyable;

/**
 * What a client says of its machine.
 *
 * @param httpAddress the host and port of the client's own HTTP API
 * @param reserved the part of {@code total} that jobs do not get
 */
public record NodeInfo(
        String id,
        String name,
        String datacenter,
        String nodeClass,
        String nodePool,
        String httpAddress,
        SortedMap<String, String> attributes,
        SortedMap<String, String> meta,
        SortedMap<String, DriverInfo> drivers,
        Capacity total,
        Capacity reserved,
        int cpuCores,
        NodeNetwork network,
        SortedMap<String, HostVolume> hostVolumes)
        implements Copyable<NodeInfo> {

    /** Present on a node whose own API takes only TLS. */
    public static final String HTTPS_ATTRIBUTE = "muster.https";

    public Capacity usable() {
        return total.minus(reserved);
    }
}
