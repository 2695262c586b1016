package muster.client.task;

import java.time.Instant;
import java.util.List;
import muster.client.driver.TaskAddress;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * All that the next agent needs to go on with a task.
 *
 * @param run how many times it has been launched
 * @param resumeAt when a task that is backing off is launched again, or when its shutdown delay ends
 * @param address where its driver put its latest run, if that has a network of its own
 */
public record TaskProgress(
        TaskState state,
        Stage stage,
        Intent intent,
        int run,
        RestartBudget budget,
        Instant resumeAt,
        @Nullable TaskAddress address) {

    public enum Stage {
        /** Its turn has not come. */
        WAITING,
        /** A run may or may not have begun. */
        LAUNCHING,
        RUNNING,
        BACKING_OFF,
        /** It will not run again; its last output is on its way to the log. */
        DRAINING,
        DEAD
    }

    /** What has been asked of the task. */
    public enum Intent {
        RUN,
        RESTART,
        /** Restart, but only when its turn comes again. */
        RERUN,
        STOP,
        /** End it, and let its restart policy decide, as if it had failed by itself. */
        FAIL
    }

    public static TaskProgress received() {
        TaskEvent event = TaskEvents.received();
        TaskState state = new TaskState(TaskState.Phase.PENDING, false, 0, null, null, null, List.of(event));
        return new TaskProgress(
                state, Stage.WAITING, Intent.RUN, 0, new RestartBudget(event.time(), 0), Instant.EPOCH, null);
    }
}
