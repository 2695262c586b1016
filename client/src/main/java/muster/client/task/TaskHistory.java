package muster.client.task;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import muster.client.driver.TaskHandle;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import org.jspecify.annotations.Nullable;

/** Builds up what the servers are told of one task. */
final class TaskHistory {
    private static final int EVENTS_KEPT = 10;

    private final Deque<TaskEvent> events;
    private boolean failed;
    private int restarts;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;
    private @Nullable Instant lastRestart;

    TaskHistory(TaskState earlier) {
        events = new ArrayDeque<>(earlier.events());
        failed = earlier.failed();
        restarts = earlier.restarts();
        startedAt = earlier.startedAt();
        finishedAt = earlier.finishedAt();
        lastRestart = earlier.lastRestart();
    }

    void add(TaskEvent event) {
        if (events.size() >= EVENTS_KEPT) {
            events.removeFirst();
        }
        events.add(event);
        failed |= event.failsTask();
    }

    void started() {
        add(TaskEvents.started());
        startedAt = events.getLast().time();
    }

    /** The exit is dated by a file, whose clock is coarse, and a quick task ends before it is known to have started. */
    void terminated(TaskHandle.Exit exit) {
        Instant time = startedAt != null && exit.time().isBefore(startedAt) ? Instant.now() : exit.time();
        add(TaskEvents.terminated(exit, time));
    }

    void restarting(Duration delay, String reason) {
        add(TaskEvents.restarting(delay, reason));
        restarts++;
        lastRestart = events.getLast().time();
        finishedAt = null;
    }

    void finished() {
        finishedAt = Instant.now();
    }

    TaskState state(TaskState.Phase phase) {
        return new TaskState(phase, failed, restarts, startedAt, finishedAt, lastRestart, List.copyOf(events));
    }
}
