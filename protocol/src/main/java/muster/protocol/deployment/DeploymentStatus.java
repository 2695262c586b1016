package muster.protocol.deployment;

import java.util.Locale;

public enum DeploymentStatus {
    RUNNING,
    PAUSED,
    SUCCESSFUL,
    FAILED,
    CANCELLED;

    public boolean isActive() {
        return this == RUNNING || this == PAUSED;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
