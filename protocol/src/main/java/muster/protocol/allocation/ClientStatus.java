package muster.protocol.allocation;

import java.util.Locale;

public enum ClientStatus {
    PENDING,
    RUNNING,
    COMPLETE,
    FAILED,
    LOST,
    /** Its node is disconnected. */
    UNKNOWN;

    public boolean isTerminal() {
        return this == COMPLETE || this == FAILED || this == LOST;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
