package muster.protocol.allocation;

import java.util.Locale;

public enum DesiredStatus {
    RUN,
    STOP,
    EVICT;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
