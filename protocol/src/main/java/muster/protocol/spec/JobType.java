package muster.protocol.spec;

import muster.protocol.spec.field.Keyword;

public enum JobType implements Keyword {
    SERVICE,
    BATCH,
    SYSTEM,
    SYSBATCH;

    /** Whether a task that exits with success is finished. */
    public boolean runsToCompletion() {
        return this == BATCH || this == SYSBATCH;
    }

    public boolean runsOnEveryNode() {
        return this == SYSTEM || this == SYSBATCH;
    }
}
