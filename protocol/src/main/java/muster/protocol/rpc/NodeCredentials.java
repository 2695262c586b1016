package muster.protocol.rpc;

/** How a client proves which node it is. */
public record NodeCredentials(String nodeId, String secret) {
    @Override
    public String toString() {
        return "credentials of node " + nodeId;
    }
}
