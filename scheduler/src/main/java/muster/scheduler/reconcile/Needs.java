package muster.scheduler.reconcile;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.evaluation.Trigger;
import muster.protocol.spec.GroupSpec;

/** What must happen for a job's allocations to match the job, before any node is chosen. */
public final class Needs {
    /** A change to an allocation that exists. */
    public record Step(Allocation before, AllocationEvent.Amendment event) {}

    /** An allocation to look at again later. */
    public record Wait(Allocation allocation, Instant until, Trigger trigger) {}

    private final List<Step> steps = new ArrayList<>();
    private final List<Request> requests = new ArrayList<>();
    private final List<Wait> waits = new ArrayList<>();
    private final List<Allocation> staying = new ArrayList<>();
    private final List<GroupSpec> unmatched = new ArrayList<>();
    private final Set<String> settled = new HashSet<>();

    public List<Step> steps() {
        return steps;
    }

    public List<Request> requests() {
        return requests;
    }

    public List<Wait> waits() {
        return waits;
    }

    /** The allocations that are live after the steps, those that a request may displace included. */
    public List<Allocation> staying() {
        return staying;
    }

    /** The groups that are to run on every suitable node, and that no node suits. */
    public List<GroupSpec> unmatched() {
        return unmatched;
    }

    /** Whether all of the group is up to date and healthy or, if it awaits promotion, all of its canaries are. */
    public boolean isSettled(String group) {
        return settled.contains(group);
    }

    void settle(String group) {
        settled.add(group);
    }

    /** Returns the allocation as it will be, so that the rest of the plan sees what a later plan would. */
    Allocation apply(Allocation allocation, AllocationEvent.Amendment event) {
        Allocation after = event.amend(allocation);
        if (!after.equals(allocation)) {
            steps.add(new Step(allocation, event));
        }
        return after;
    }

    Allocation stop(Allocation allocation, StopReason reason) {
        return apply(allocation, reason.stop(allocation));
    }
}
