package muster.protocol.evaluation;

import java.util.Locale;

/** Why an evaluation exists. Stored by position: new triggers go last. */
public enum Trigger {
    JOB_REGISTER,
    JOB_DEREGISTER,
    PERIODIC_JOB,
    NODE_UPDATE,
    NODE_DRAIN,
    ALLOC_STOP,
    ALLOC_FAILURE,
    DEPLOYMENT_WATCHER,
    QUEUED_ALLOCS,
    PREEMPTION,
    JOB_SCALING,
    FAILED_FOLLOW_UP,
    MAX_DISCONNECT_TIMEOUT,
    RECONNECT,
    ALLOC_RESCHEDULE;

    /** As Nomad spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
