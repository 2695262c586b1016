package muster.client.task.hook;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.Launch;

/**
 * A step that prepares one task, such as fetching its artifacts. One instance serves all the task's runs under one agent.
 * A task's hooks are called on workers, one call at a time and in the order of {@link Hooks#task}. All tasks share four
 * workers, so a hook may block for its own files, but waits for anything else through the future that it returns.
 */
public interface TaskHook {
    @FunctionalInterface
    interface Factory {
        /** Empty if the task has no need of this step. */
        Optional<TaskHook> forTask(TaskContext task);
    }

    /**
     * Called before every run, when the task's folders exist. The future is cancelled if the task is stopped meanwhile. A
     * {@link RecoverableFailure}, thrown or in the future, is left to the restart policy; any other fails the task.
     */
    CompletableFuture<?> prepare() throws IOException;

    /** Called in place of {@link #prepare} for a run that an earlier agent began. No server may be in reach. */
    default void restore() throws IOException {}

    /** Variables that override the task's own, for later hooks too. Any thread may ask, at any time. */
    default Map<String, String> environment() {
        return Map.of();
    }

    /** The task's identity, if this is the hook that holds it. Any thread may ask. */
    default String token() {
        return "";
    }

    /** The last word on what the driver is given. */
    default Launch adjust(Launch launch) throws IOException {
        return launch;
    }

    /** The task has ended for good, or the agent is leaving it running. Files stay as they are. */
    default void close() {}
}
