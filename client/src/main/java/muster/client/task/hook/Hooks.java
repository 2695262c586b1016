package muster.client.task.hook;

import java.util.List;

/** The steps that prepare allocations and tasks on this node, each list in the order in which they run. */
public record Hooks(List<AllocationHook.Factory> allocation, List<TaskHook.Factory> task) {}
