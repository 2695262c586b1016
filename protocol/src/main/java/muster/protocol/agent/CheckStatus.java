package muster.protocol.agent;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** How a health check stands, from best to worst. */
public enum CheckStatus {
    PASSING,
    WARNING,
    CRITICAL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<CheckStatus> labelled(String label) {
        return Arrays.stream(values())
                .filter(status -> status.label().equals(label))
                .findFirst();
    }

    public CheckStatus orWorse(CheckStatus other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
