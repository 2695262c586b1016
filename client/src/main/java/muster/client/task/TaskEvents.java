package muster.client.task;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import muster.client.driver.TaskHandle;
import muster.client.os.Signal;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.text.Durations;
import org.pcollections.TreePMap;

/** The events of a task's life, with the types, messages and detail keys that Nomad's tools know. */
public final class TaskEvents {
    static final String ATTEMPTS_EXCEEDED = "Exceeded allowed attempts, applying a delay";

    private TaskEvents() {}

    static TaskEvent received() {
        return event("Received", "Task received by client", Map.of());
    }

    static TaskEvent setup() {
        String message = "Building Task Directory";
        return event("Task Setup", message, Map.of("message", message));
    }

    static TaskEvent setupFailure(String problem) {
        return failure("Setup Failure", problem, Map.of("setup_error", problem, "fails_task", "true"));
    }

    static TaskEvent setupSetback(String problem) {
        return event("Setup Failure", problem, Map.of("setup_error", problem));
    }

    static TaskEvent failedByHook(String reason) {
        return failure("Killing", reason, Map.of("kill_reason", reason, "fails_task", "true"));
    }

    public static TaskEvent driverFailure(String problem) {
        return event("Driver Failure", problem, Map.of("driver_error", problem));
    }

    static TaskEvent started() {
        return event("Started", "Task started by client", Map.of());
    }

    static TaskEvent terminated(TaskHandle.Exit exit, Instant time) {
        String note = exit.outOfMemory()
                ? "OOM Killed"
                : exit.known() ? "" : "the task is gone, and its exit code was not recorded";
        String message = "Exit Code: " + exit.code()
                + (exit.signal() == 0 ? "" : ", Signal: " + exit.signal())
                + (note.isEmpty() ? "" : ", Exit Message: \"" + note + "\"");
        Map<String, String> details = Map.of(
                "exit_code",
                String.valueOf(exit.code()),
                "signal",
                String.valueOf(exit.signal()),
                "exit_message",
                note,
                "oom_killed",
                String.valueOf(exit.outOfMemory()));
        return new TaskEvent("Terminated", time, message, false, TreePMap.from(details));
    }

    static TaskEvent restarting(Duration delay, String reason) {
        return event(
                "Restarting",
                (reason.equals(ATTEMPTS_EXCEEDED) ? reason + " - " : "") + "Task restarting in " + text(delay),
                Map.of("start_delay", String.valueOf(delay.toNanos()), "restart_reason", reason));
    }

    static TaskEvent notRestarting(String reason) {
        return failure("Not Restarting", reason, Map.of("restart_reason", reason, "fails_task", "true"));
    }

    static TaskEvent restartSignaled(String reason) {
        return event("Restart Signaled", reason, Map.of("restart_reason", reason));
    }

    static TaskEvent signaling(Signal signal, String reason) {
        String message = "Task being sent signal " + signal;
        return reason.isEmpty()
                ? event("Signaling", message, Map.of("task_signal", signal.name()))
                : event(
                        "Signaling",
                        message + ": " + reason,
                        Map.of("task_signal", signal.name(), "task_signal_reason", reason));
    }

    static TaskEvent shutdownDelay(Duration delay) {
        String message = "Waiting for shutdown_delay of " + text(delay) + " before killing the task.";
        return event("Waiting for shutdown delay", message, Map.of());
    }

    static TaskEvent killing(Duration timeout) {
        return event(
                "Killing",
                "Sent interrupt. Waiting " + text(timeout) + " before force killing",
                Map.of("kill_timeout", text(timeout)));
    }

    static TaskEvent killed() {
        return event("Killed", "Task successfully killed", Map.of());
    }

    public static TaskEvent siblingFailed(String sibling) {
        return event(
                "Sibling Task Failed", "Task's sibling \"" + sibling + "\" failed", Map.of("failed_sibling", sibling));
    }

    public static TaskEvent leaderDead() {
        return event("Leader Task Dead", "Leader Task in Group dead", Map.of());
    }

    public static TaskEvent mainTasksDead() {
        return event("Main Tasks Dead", "Main tasks in the group died", Map.of());
    }

    public static TaskEvent unhealthy(String reason) {
        return event("Alloc Unhealthy", reason, Map.of("message", reason));
    }

    public static TaskEvent serversLost(Duration silence) {
        String reason = "No server was heard for stop_on_client_after of " + text(silence);
        return event("Killing", reason, Map.of("kill_reason", reason));
    }

    /** An event of this moment that does not fail its task. */
    public static TaskEvent event(String type, String message, Map<String, String> details) {
        return new TaskEvent(type, Instant.now(), message, false, TreePMap.from(details));
    }

    private static TaskEvent failure(String type, String message, Map<String, String> details) {
        return new TaskEvent(type, Instant.now(), message, true, TreePMap.from(details));
    }

    /** Like {@code 1m30s}, to the millisecond. */
    public static String text(Duration duration) {
        return Durations.format(duration.truncatedTo(ChronoUnit.MILLIS));
    }
}
