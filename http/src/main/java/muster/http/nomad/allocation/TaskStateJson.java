package muster.http.nomad.allocation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import muster.http.json.Json;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** A task's state and history. */
final class TaskStateJson {
    /** Nomad repeats an event's details in fields of their own, which older clients read. */
    private static final List<Map.Entry<String, String>> TEXT_DETAILS = List.of(
            Map.entry("Message", "message"),
            Map.entry("DownloadError", "download_error"),
            Map.entry("DriverError", "driver_error"),
            Map.entry("DriverMessage", "driver_message"),
            Map.entry("FailedSibling", "failed_sibling"),
            Map.entry("GenericSource", "generic_source"),
            Map.entry("KillError", "kill_error"),
            Map.entry("KillReason", "kill_reason"),
            Map.entry("RestartReason", "restart_reason"),
            Map.entry("SetupError", "setup_error"),
            Map.entry("TaskSignal", "task_signal"),
            Map.entry("TaskSignalReason", "task_signal_reason"),
            Map.entry("ValidationError", "validation_error"),
            Map.entry("VaultError", "vault_renewal_error"));

    private static final List<Map.Entry<String, String>> NUMBER_DETAILS = List.of(
            Map.entry("ExitCode", "exit_code"),
            Map.entry("Signal", "signal"),
            Map.entry("DiskLimit", "disk_limit"),
            Map.entry("KillTimeout", "kill_timeout"),
            Map.entry("StartDelay", "start_delay"));

    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");

    private TaskStateJson() {}

    static ObjectNode write(TaskState task) {
        return Json.object()
                .put("State", task.phase().label())
                .put("Failed", task.failed())
                .put("Restarts", task.restarts())
                .put("StartedAt", Json.time(task.startedAt()))
                .put("FinishedAt", Json.time(task.finishedAt()))
                .put("LastRestart", Json.time(task.lastRestart()))
                .put("Paused", "")
                .set("Events", Json.listOrNull(task.events(), TaskStateJson::event));
    }

    private static ObjectNode event(TaskEvent event) {
        ObjectNode json = Json.object()
                .put("Type", event.type())
                .put("Time", Json.nanos(event.time()))
                .put("DisplayMessage", event.message())
                .put("FailsTask", event.failsTask());
        Map<String, String> details = event.details();
        TEXT_DETAILS.forEach(field -> json.put(field.getKey(), details.getOrDefault(field.getValue(), "")));
        NUMBER_DETAILS.forEach(field -> json.put(field.getKey(), number(details.get(field.getValue()))));
        return json.set("Details", Json.texts(details));
    }

    /** A duration counts in nanoseconds. */
    private static long number(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        return WHOLE_NUMBER.matcher(text).matches()
                ? Long.parseLong(text)
                : Durations.parse(text).map(Duration::toNanos).orElse(0L);
    }
}
