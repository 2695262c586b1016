package muster.scheduler.reconcile;

import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;

/** Why the scheduler stops an allocation. The texts are stored, and a later plan reads its reason back from them. */
public enum StopReason {
    NOT_NEEDED("alloc not needed due to job update"),
    UPDATED("alloc is being updated due to job update"),
    MIGRATED("alloc is being migrated"),
    STOPPED_BY_USER("alloc was stopped by a user"),
    RESCHEDULED("alloc was rescheduled because it failed"),
    CANARY_ABANDONED("alloc is a canary of a deployment that was not promoted"),
    SURPLUS("alloc not needed as another has its name");

    private final String description;

    StopReason(String description) {
        this.description = description;
    }

    public AllocationEvent.AllocationStopped stop(Allocation allocation) {
        return new AllocationEvent.AllocationStopped(allocation.id(), description, null);
    }

    public boolean ended(Allocation allocation) {
        return allocation.desire().description().equals(description);
    }
}
