package muster.protocol.catalog;

import org.jspecify.annotations.Nullable;

/**
 * The part that a catalog node plays in the cluster, from which its liveness follows.
 *
 * @param clientId the node as which it runs tasks, or empty
 * @param server what the leader knows of it as a server
 */
public record Membership(
        boolean agent, String clientId, @Nullable Server server) {
    public static final Membership EXTERNAL = new Membership(false, "", null);

    public record Server(int rpcPort, int serfPort, String version, boolean alive) {}
}
