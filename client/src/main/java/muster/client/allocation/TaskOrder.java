package muster.client.allocation;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import muster.client.task.Role;
import muster.client.task.TaskEvents;
import muster.client.task.TaskProgress;
import muster.client.task.TaskProgress.Intent;
import muster.client.task.TaskProgress.Stage;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * Which of an allocation's tasks may start and which must stop, worked out from their present states alone, so that an
 * agent that restarts at any moment comes to the same answer.
 *
 * <p>Prestart tasks come first, then the main tasks, then poststart tasks. The leader stops first and sidecars last;
 * poststop tasks follow.
 */
record TaskOrder(List<Task> tasks) {

    record Task(String name, Role role, boolean leader, TaskProgress progress) {
        boolean is(Stage stage) {
            return progress.stage() == stage;
        }

        boolean failed() {
            return progress.state().failed();
        }

        /** Whether the tasks that follow it need wait no longer. */
        boolean cleared() {
            boolean up = is(Stage.RUNNING) && progress.intent() == Intent.RUN;
            return is(Stage.DEAD) || (up && role != Role.PRESTART);
        }
    }

    /** Why the tasks that are still alive must stop though nobody asked, or null if they need not. */
    @Nullable
    TaskEvent causeToStop() {
        Optional<Task> failed = working().filter(Task::failed).findFirst();
        if (failed.isPresent()) {
            return TaskEvents.siblingFailed(failed.get().name());
        }
        if (working().anyMatch(task -> task.leader() && task.is(Stage.DEAD))) {
            return TaskEvents.leaderDead();
        }
        boolean done = working().allMatch(task -> task.role().isSidecar() || task.is(Stage.DEAD));
        return done ? TaskEvents.mainTasksDead() : null;
    }

    /** While the allocation runs. */
    List<Task> toStart() {
        boolean prestarted = cleared(Role.PRESTART) && cleared(Role.PRESTART_SIDECAR);
        return working()
                .filter(task -> task.is(Stage.WAITING))
                .filter(task -> switch (task.role()) {
                    case MAIN -> prestarted;
                    case POSTSTART, POSTSTART_SIDECAR -> prestarted && cleared(Role.MAIN);
                    default -> true;
                })
                .toList();
    }

    /** While it stops: the next wave, and any task that has yet to begin. */
    List<Task> toStop() {
        List<Task> alive = working().filter(task -> !task.is(Stage.DEAD)).toList();
        int wave = alive.stream().mapToInt(TaskOrder::wave).min().orElse(0);
        return alive.stream()
                .filter(task -> wave(task) == wave || !task.is(Stage.RUNNING))
                .toList();
    }

    private static int wave(Task task) {
        return task.leader() ? 0 : task.role().isSidecar() ? 2 : 1;
    }

    /** The poststop tasks, once all others are dead. */
    List<Task> toCleanUp() {
        return working().allMatch(task -> task.is(Stage.DEAD))
                ? tasks.stream().filter(task -> task.role() == Role.POSTSTOP).toList()
                : List.of();
    }

    /** An allocation ends only when all its tasks have, since until then it occupies the node. */
    ClientStatus status() {
        if (tasks.stream().allMatch(task -> task.is(Stage.DEAD))) {
            return tasks.stream().anyMatch(Task::failed) ? ClientStatus.FAILED : ClientStatus.COMPLETE;
        }
        return tasks.stream().anyMatch(task -> task.progress().state().phase() == TaskState.Phase.RUNNING)
                ? ClientStatus.RUNNING
                : ClientStatus.PENDING;
    }

    private boolean cleared(Role role) {
        return tasks.stream().filter(task -> task.role() == role).allMatch(Task::cleared);
    }

    /** All but the poststop tasks. */
    Stream<Task> working() {
        return tasks.stream().filter(task -> task.role() != Role.POSTSTOP);
    }
}
