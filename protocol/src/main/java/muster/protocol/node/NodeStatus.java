package muster.protocol.node;

import java.util.Locale;

public enum NodeStatus {
    READY,
    DOWN,
    /** Silent, with allocations that asked to be waited for. */
    DISCONNECTED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
