package muster.client.task.hook;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.allocation.AllocationFolder;
import muster.client.driver.Launch;
import muster.client.task.Work;
import muster.protocol.spec.TaskSpec;

/**
 * A step that prepares what all tasks of an allocation share, such as its network. It is called on workers, as a {@link
 * TaskHook} is. An agent may die at any moment, so each method must cope with its work being done already, or half done.
 */
public interface AllocationHook {
    @FunctionalInterface
    interface Factory {
        /**
         * Empty if the allocation has no need of this step. Must not block.
         *
         * @param state a folder for what the next agent must know, which lasts as long as the allocation's files
         */
        Optional<AllocationHook> forAllocation(Work work, AllocationFolder folder, Path state);

        /** Undoes what was set up for an allocation whose own record is lost. Its tasks are dead. May block. */
        default void abandon(String allocationId, Path state) throws IOException {}
    }

    /**
     * Called once by each agent, before it first launches or takes up a task of the allocation, when {@code alloc/} exists.
     * Failures count as in {@link TaskHook#prepare}, and the next launch tries again.
     */
    CompletableFuture<?> prepare() throws IOException;

    /** Called before each run of a task, after {@link #prepare}, to mend what has broken since. */
    default CompletableFuture<?> mend() {
        return CompletableFuture.completedFuture(true);
    }

    /** Variables for every task, which its own override. Any thread may ask, at any time. */
    default Map<String, String> environment() {
        return Map.of();
    }

    /** The allocation's address in a network of its own, once it has one. Any thread may ask, at any time. */
    default Optional<String> address() {
        return Optional.empty();
    }

    /** Changes what the driver of one task is given, before the task's own hooks do. */
    default Launch adjust(TaskSpec task, Launch launch) throws IOException {
        return launch;
    }

    /**
     * All tasks are dead. The servers are told so only afterwards. Called in reverse order, and also when {@link #prepare}
     * failed, still waits or was called by an earlier agent only.
     */
    default void release() throws IOException {}
}
