package muster.client.driver.rawexec;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import muster.protocol.spec.ConfigValue;
import muster.protocol.text.Spelling;
import org.jspecify.annotations.Nullable;

/** The {@code config} block of a {@code raw_exec} task. */
record RawExecConfig(
        String command, List<String> args, String workDir, int oomScoreAdjust, List<String> deniedVariables) {
    private static final List<String> KEYS = List.of("command", "args", "work_dir", "oom_score_adj", "denied_envvars");

    static RawExecConfig of(SortedMap<String, ConfigValue> config) {
        for (String key : config.keySet()) {
            require(
                    KEYS.contains(key),
                    "\"" + key + "\" is not supported"
                            + Spelling.nearest(key, KEYS)
                                    .map(near -> "; did you mean \"" + near + "\"?")
                                    .orElse(""));
        }
        String command = text(config, "command", "");
        String workDir = text(config, "work_dir", "");
        String score = text(config, "oom_score_adj", "0");
        require(!command.isEmpty(), "\"command\" is required");
        require(workDir.isEmpty() || workDir.startsWith("/"), "\"work_dir\" must be an absolute path");
        require(score.matches("[0-9]{1,3}|1000"), "\"oom_score_adj\" must be from 0 to 1000");
        return new RawExecConfig(
                command, texts(config, "args"), workDir, Integer.parseInt(score), texts(config, "denied_envvars"));
    }

    /** A denied name may hold {@code *}. */
    boolean denies(String variable) {
        return deniedVariables.stream()
                .anyMatch(pattern -> variable.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
    }

    private static String text(SortedMap<String, ConfigValue> config, String key, String otherwise) {
        return value(config, key, ConfigValue::asText, otherwise, "a string");
    }

    private static List<String> texts(SortedMap<String, ConfigValue> config, String key) {
        return value(config, key, ConfigValue::asTexts, List.of(), "a list of strings");
    }

    private static <T> T value(
            SortedMap<String, ConfigValue> config,
            String key,
            Function<ConfigValue, @Nullable T> convert,
            T otherwise,
            String kind) {
        ConfigValue value = config.get(key);
        T converted = value == null || value instanceof ConfigValue.Null ? otherwise : convert.apply(value);
        require(converted != null, "\"" + key + "\" must be " + kind);
        return requireNonNull(converted);
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException("raw_exec config: " + problem);
        }
    }
}
