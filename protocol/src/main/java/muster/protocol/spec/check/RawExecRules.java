package muster.protocol.spec.check;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;

/** The {@code config} of the raw_exec driver, whose mistakes would otherwise show only when the task starts. */
final class RawExecRules {
    private static final List<String> TEXTS = List.of("command", "work_dir", "oom_score_adj");
    private static final List<String> LISTS = List.of("args", "denied_envvars");
    private static final List<String> CGROUP_KEYS = List.of("cgroup_v1_override", "cgroup_v2_override");
    private static final List<String> KEYS =
            Stream.concat(TEXTS.stream(), LISTS.stream()).toList();

    private RawExecRules() {}

    static void config(Place<TaskSpec> at) {
        SortedMap<String, ConfigValue> config = at.value().config();
        ConfigValue command = config.get("command");
        at.require(
                command != null && !(command instanceof ConfigValue.Null) && !"".equals(command.asText()),
                TaskSpec::config,
                "raw_exec needs a command");
        config.forEach((key, value) -> {
            String problem = value instanceof ConfigValue.Null ? null : problem(key, value);
            if (problem != null) {
                at.error(TaskSpec::config, key, problem);
            }
        });
    }

    private static @Nullable String problem(String key, ConfigValue value) {
        if (CGROUP_KEYS.contains(key)) {
            return "Muster does not support cgroup overrides";
        }
        if (LISTS.contains(key)) {
            return value.asTexts() == null ? "must be a list of strings" : null;
        }
        if (!TEXTS.contains(key)) {
            return "raw_exec has no setting " + Wording.quote(key) + Wording.suggestion(key, KEYS);
        }
        String text = value.asText();
        if (text == null) {
            return "must be a single value, not a list or a block";
        }
        if (text.contains("${")) {
            return null; // Known only on the node.
        }
        return switch (key) {
            case "work_dir" -> text.isEmpty() || text.startsWith("/") ? null : "must be an absolute path";
            case "oom_score_adj" -> text.matches("[0-9]{1,3}|1000") ? null : "must be from 0 to 1000";
            default -> null;
        };
    }
}
