package muster.protocol.rpc;

import muster.protocol.node.NodeInfo;

/** Sent when a client starts, when its description changes, and when a heartbeat's answer asks for it. */
public record Register(NodeInfo info) {
    /**
     * The node is registered and ready.
     *
     * @param index a committed index that includes the registration; the client trusts no older view
     */
    public record Answer(long index) {}
}
