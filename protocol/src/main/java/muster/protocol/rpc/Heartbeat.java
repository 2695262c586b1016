package muster.protocol.rpc;

import java.time.Duration;
import java.util.List;

/** Says that the node is alive. It is answered from memory, with or without a leader or a journal. */
public record Heartbeat() {
    /**
     * When the next is due, and where it may go.
     *
     * @param servers the rpc addresses of the servers, lately lost ones included, as {@code host:port}
     * @param mustRegister whether the node is unknown or not ready
     * @param leaderless whether this server knows no leader to pass the heartbeat to; the client then tries the next
     * @param aclEnabled has the client demand tokens, even if its own configuration does not
     */
    public record Answer(
            Duration ttl, List<String> servers, boolean mustRegister, boolean leaderless, boolean aclEnabled) {}
}
