package muster.client.task;

import muster.protocol.spec.JobType;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Lifecycle;

/** A task's place in its allocation's life. */
public enum Role {
    PRESTART,
    PRESTART_SIDECAR,
    MAIN,
    POSTSTART,
    POSTSTART_SIDECAR,
    POSTSTOP;

    public static Role of(TaskSpec task) {
        Lifecycle lifecycle = task.lifecycle();
        if (lifecycle == null) {
            return MAIN;
        }
        return switch (lifecycle.hook()) {
            case PRESTART -> lifecycle.sidecar() ? PRESTART_SIDECAR : PRESTART;
            case POSTSTART -> lifecycle.sidecar() ? POSTSTART_SIDECAR : POSTSTART;
            case POSTSTOP -> POSTSTOP;
        };
    }

    public boolean isSidecar() {
        return this == PRESTART_SIDECAR || this == POSTSTART_SIDECAR;
    }

    /** Whether an exit with code 0 is the task's end, rather than a reason to restart it. */
    public boolean endsOnSuccess(JobType type) {
        return this == MAIN ? type.runsToCompletion() : !isSidecar();
    }
}
