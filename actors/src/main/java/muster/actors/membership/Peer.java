package muster.actors.membership;

import muster.persistence.lease.Incarnation;

/**
 * One member of the Pekko cluster, as this server sees it.
 *
 * @param silent whether this server cannot reach it: its heartbeats stopped, or its port refuses connections
 * @param doubted whether any member cannot reach it, which keeps the cluster from changing
 */
public record Peer(Incarnation id, Standing standing, boolean silent, boolean doubted) {
    public enum Standing {
        JOINING,
        UP,
        LEAVING
    }
}
