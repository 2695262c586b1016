package muster.protocol.evaluation;

import java.util.Locale;

public enum EvaluationStatus {
    PENDING,
    /** Waits for room on a node. */
    BLOCKED,
    COMPLETE,
    FAILED,
    CANCELED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
