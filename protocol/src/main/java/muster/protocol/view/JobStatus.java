package muster.protocol.view;

import java.util.Locale;

public enum JobStatus {
    PENDING,
    RUNNING,
    DEAD;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
