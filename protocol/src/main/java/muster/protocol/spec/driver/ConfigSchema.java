package muster.protocol.spec.driver;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.spec.ConfigValue;
import muster.protocol.text.Durations;
import muster.protocol.text.Spelling;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The keys of a driver's {@code config}, or of a block within it. Servers check a job against it, and a client checks
 * again once it has filled in every {@code ${...}}.
 */
public final class ConfigSchema {
    /** What is wrong with one key, named by its path within the configuration, or with the whole if that is empty. */
    public record Mistake(String key, String message) {}

    private interface Rule {
        Stream<Mistake> judge(String key, ConfigValue value, boolean interpolated);
    }

    private final String name;
    private final PSortedMap<String, Rule> rules;
    private final PSortedMap<String, Predicate<ConfigBlock>> needs;

    private ConfigSchema(
            String name, PSortedMap<String, Rule> rules, PSortedMap<String, Predicate<ConfigBlock>> needs) {
        this.name = name;
        this.rules = rules;
        this.needs = needs;
    }

    static ConfigSchema of(String name) {
        return new ConfigSchema(name, TreePMap.empty(), TreePMap.empty());
    }

    /** What servers can tell: a value that holds {@code ${...}} is known only on the node. */
    public List<Mistake> review(SortedMap<String, ConfigValue> config) {
        return mistakes(new ConfigBlock(config), "", false).toList();
    }

    /** Throws {@link IllegalArgumentException} with every mistake. */
    public ConfigBlock read(SortedMap<String, ConfigValue> interpolated) {
        ConfigBlock block = new ConfigBlock(interpolated);
        String mistakes = mistakes(block, "", true)
                .map(mistake ->
                        "config" + (mistake.key().isEmpty() ? "" : ".") + mistake.key() + ": " + mistake.message())
                .collect(Collectors.joining("; "));
        if (!mistakes.isEmpty()) {
            throw new IllegalArgumentException(mistakes);
        }
        return block;
    }

    private Stream<Mistake> mistakes(ConfigBlock block, String path, boolean interpolated) {
        Stream<Mistake> missing = needs.entrySet().stream()
                .filter(need -> !need.getValue().test(block))
                .map(need -> new Mistake(path, name + " needs " + need.getKey()));
        Stream<Mistake> wrong = block.values().entrySet().stream()
                .filter(entry -> block.has(entry.getKey()))
                .flatMap(entry -> ruleOf(entry.getKey())
                        .judge((path.isEmpty() ? "" : path + ".") + entry.getKey(), entry.getValue(), interpolated));
        return Stream.concat(missing, wrong);
    }

    private Rule ruleOf(String key) {
        return rules.getOrDefault(
                key,
                (path, value, interpolated) -> Stream.of(new Mistake(
                        path,
                        name + " has no setting \"" + key + "\""
                                + Spelling.nearest(key, rules.keySet())
                                        .map(near -> "; did you mean \"" + near + "\"?")
                                        .orElse(""))));
    }

    /** At least one of the keys must be given. */
    ConfigSchema needs(String what, String... keys) {
        Predicate<ConfigBlock> given = block -> Stream.of(keys)
                .anyMatch(key -> block.has(key)
                        && !ConfigValue.of("").equals(block.values().get(key)));
        return new ConfigSchema(name, rules, needs.plus(what, given));
    }

    ConfigSchema text(String... keys) {
        return single(text -> true, "", keys);
    }

    ConfigSchema matching(String pattern, String description, String... keys) {
        return single(Pattern.compile(pattern).asMatchPredicate(), description, keys);
    }

    ConfigSchema oneOf(String key, String... choices) {
        return single(List.of(choices)::contains, "one of " + String.join(", ", choices), key);
    }

    ConfigSchema flag(String... keys) {
        return matching("true|false", "true or false", keys);
    }

    ConfigSchema number(long least, long most, String... keys) {
        return single(
                text -> text.matches("-?[0-9]{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most,
                "from " + least + " to " + most,
                keys);
    }

    ConfigSchema duration(String... keys) {
        return single(
                text -> Durations.parse(text)
                        .filter(span -> span.compareTo(Duration.ZERO) > 0)
                        .isPresent(),
                "a duration such as \"5m\"",
                keys);
    }

    private ConfigSchema single(Predicate<String> valid, String description, String... keys) {
        return with(keys, (key, value, interpolated) -> {
            String text = value.asText();
            if (text == null) {
                return Stream.of(new Mistake(key, "must be a single value, not a list or a block"));
            }
            boolean unknown = !interpolated && text.contains("${");
            return unless(text.isEmpty() || unknown || valid.test(text), key, "must be " + description);
        });
    }

    ConfigSchema texts(String... keys) {
        return with(
                keys, (key, value, interpolated) -> unless(value.asTexts() != null, key, "must be a list of strings"));
    }

    /** Blocks whose keys are the user's own. */
    ConfigSchema pairs(String... keys) {
        return with(keys, (key, value, interpolated) -> {
            List<ConfigBlock> blocks = ConfigBlock.blocksOf(value);
            boolean flat = blocks != null
                    && blocks.stream()
                            .flatMap(block -> block.values().values().stream())
                            .allMatch(entry -> entry.asText() != null);
            return unless(flat, key, "must be a block of names and single values");
        });
    }

    ConfigSchema blocks(ConfigSchema inner, String... keys) {
        return with(keys, (key, value, interpolated) -> {
            List<ConfigBlock> blocks = ConfigBlock.blocksOf(value);
            return blocks == null
                    ? Stream.of(new Mistake(key, "must be a block"))
                    : blocks.stream().flatMap(block -> inner.mistakes(block, key, interpolated));
        });
    }

    ConfigSchema refused(String feature, String... keys) {
        return with(
                keys,
                (key, value, interpolated) ->
                        unless("false".equals(value.asText()), key, "Muster does not support " + feature));
    }

    private static Stream<Mistake> unless(boolean holds, String key, String message) {
        return holds ? Stream.empty() : Stream.of(new Mistake(key, message));
    }

    private ConfigSchema with(String[] keys, Rule rule) {
        PSortedMap<String, Rule> more = rules;
        for (String key : keys) {
            more = more.plus(key, rule);
        }
        return new ConfigSchema(name, more, needs);
    }
}
