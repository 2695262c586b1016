package muster.client.discovery.definition;

import static java.util.Objects.requireNonNull;

import java.net.MalformedURLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.HttpSyntax;
import muster.client.discovery.run.Tls;
import muster.protocol.agent.CheckStatus;
import muster.protocol.spec.ConfigValue;
import muster.protocol.text.Durations;
import muster.protocol.text.Spelling;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * One object of a definition. As in Consul, names match in any case and with or without underscores, and null is
 * absent. Every mistake is an {@link IllegalArgumentException} that names the field.
 */
public final class Fields {
    private static final int LONGEST_TEXT = 16 * 1024;
    private static final int LONGEST_QUOTE = 60;
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

    private record Given(String name, ConfigValue value) {}

    private final String prefix;
    private final SortedMap<String, Given> given = new TreeMap<>();
    private final SortedSet<String> asked = new TreeSet<>();

    private Fields(String prefix, ConfigValue value) {
        this.prefix = prefix;
        if (!(value instanceof ConfigValue.Entries entries)) {
            throw new IllegalArgumentException(
                    prefix.isEmpty() ? "expected an object" : prefix.replaceFirst("\\.$", "") + " must be an object");
        }
        entries.values().forEach((name, entry) -> {
            if (!(entry instanceof ConfigValue.Null) && given.put(plain(name), new Given(name, entry)) != null) {
                throw problem(name, "is given twice");
            }
        });
    }

    public static Fields of(ConfigValue object) {
        return new Fields("", object);
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    private @Nullable ConfigValue value(String name) {
        asked.add(name);
        Given entry = given.get(plain(name));
        return entry == null ? null : entry.value();
    }

    IllegalArgumentException problem(String name, String message) {
        Given entry = given.get(plain(name));
        return new IllegalArgumentException(prefix + (entry == null ? name : entry.name()) + " " + message);
    }

    static String quote(String text) {
        return '"' + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + '"';
    }

    /** Whether the field asks for anything: clients send the zero values of all that they know. */
    boolean has(String name) {
        return !isZero(value(name));
    }

    boolean isEmpty() {
        return given.values().stream().allMatch(entry -> isZero(entry.value()));
    }

    private static boolean isZero(@Nullable ConfigValue value) {
        if (value instanceof ConfigValue.Items items) {
            return items.values().isEmpty();
        }
        if (value instanceof ConfigValue.Entries entries) {
            return entries.values().values().stream().allMatch(Fields::isZero);
        }
        return value == null
                || value instanceof ConfigValue.Null
                || List.of(ConfigValue.of(""), new ConfigValue.Whole(0), new ConfigValue.Bool(false))
                        .contains(value);
    }

    /** Takes the fields without reading them. */
    void accept(String... names) {
        asked.addAll(List.of(names));
    }

    void refuse(String why, String... names) {
        for (String name : names) {
            if (has(name)) {
                throw problem(name, "cannot be used: " + why);
            }
        }
    }

    /** Refuses every field that has not been asked for. */
    public void finish() {
        Set<String> known = asked.stream().map(Fields::plain).collect(Collectors.toSet());
        given.forEach((name, entry) -> {
            if (!known.contains(name)) {
                String cure = Spelling.nearest(entry.name().toLowerCase(Locale.ROOT), asked)
                        .map(": did you mean \"%s\"?"::formatted)
                        .orElse("");
                throw new IllegalArgumentException("unknown field " + quote(prefix + entry.name()) + cure);
            }
        });
    }

    /** Empty if absent. */
    public String text(String name) {
        return checked(name, anyText(name));
    }

    /** Of any length. */
    public String anyText(String name) {
        ConfigValue value = value(name);
        String text = value == null ? "" : value.asText();
        if (text == null) {
            throw problem(name, "must be a string");
        }
        return text;
    }

    private String checked(String name, String text) {
        if (text.length() > LONGEST_TEXT || text.indexOf(0) >= 0) {
            throw problem(name, "must have at most " + LONGEST_TEXT + " characters, and no NUL");
        }
        return text;
    }

    String text(String name, String otherwise) {
        return text(name).isEmpty() ? otherwise : text(name);
    }

    String required(String name) {
        if (text(name).isEmpty()) {
            throw problem(name, "is required");
        }
        return text(name);
    }

    String oneOf(String name, List<String> choices) {
        if (!choices.contains(required(name))) {
            throw problem(name, "must be one of %s, not %s".formatted(String.join(", ", choices), quote(text(name))));
        }
        return text(name);
    }

    public CheckStatus status(String name) {
        return CheckStatus.labelled(oneOf(
                        name,
                        Arrays.stream(CheckStatus.values())
                                .map(CheckStatus::label)
                                .toList()))
                .orElseThrow();
    }

    boolean isList(String name) {
        return value(name) instanceof ConfigValue.Items;
    }

    List<String> texts(String name) {
        ConfigValue value = value(name);
        List<String> texts = value == null ? List.of() : value.asTexts();
        if (texts == null) {
            throw problem(name, "must be a list of strings");
        }
        return texts.stream().map(text -> checked(name, text)).toList();
    }

    boolean flag(String name) {
        return switch (text(name)) {
            case "true" -> true;
            case "false", "" -> false;
            default -> throw problem(name, "must be true or false");
        };
    }

    int number(String name, int otherwise, int least, int most) {
        String text = text(name);
        if (text.isEmpty()) {
            return otherwise;
        }
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw problem(name, "must be a whole number from %d to %d, not %s".formatted(least, most, quote(text)));
        }
        return Integer.parseInt(text);
    }

    /** Zero stands for {@code otherwise}. A number counts nanoseconds, as Go's clients send it. */
    Duration duration(String name, Duration otherwise) {
        Optional<Duration> given = value(name) instanceof ConfigValue.Whole nanos
                ? Optional.of(Duration.ofNanos(nanos.value()))
                : Durations.parse(text(name, "0"));
        Duration duration = given.filter(span -> span.isZero() || span.toMillis() > 0)
                .orElseThrow(() -> problem(name, "must be a duration such as \"10s\", not " + quote(text(name))));
        return duration.isZero() ? otherwise : duration;
    }

    /** One object, or a list of them. */
    List<Fields> objects(String name) {
        ConfigValue value = value(name);
        if (value == null) {
            return List.of();
        }
        String path = prefix + requireNonNull(given.get(plain(name))).name() + ".";
        return (value instanceof ConfigValue.Items items ? items.values() : List.of(value))
                .stream().map(item -> new Fields(path, item)).toList();
    }

    /** An absent one has no fields. */
    Fields object(String name) {
        List<Fields> objects = objects(name);
        if (objects.size() > 1) {
            throw problem(name, "is given twice");
        }
        return objects.isEmpty()
                ? new Fields(prefix + name + ".", new ConfigValue.Entries(TreePMap.empty()))
                : objects.get(0);
    }

    /** An object whose keys are the user's own, and so are taken exactly. */
    <T> SortedMap<String, T> map(String name, BiFunction<Fields, String, T> reader) {
        SortedMap<String, T> map = new TreeMap<>();
        ConfigValue value = value(name);
        for (ConfigValue part : value instanceof ConfigValue.Items items
                ? items.values()
                : Stream.ofNullable(value).toList()) {
            if (!(part instanceof ConfigValue.Entries entries)) {
                throw problem(name, "must be an object");
            }
            entries.values().forEach((key, entry) -> {
                Fields single =
                        new Fields(prefix + name + ".", new ConfigValue.Entries(TreePMap.singleton(key, entry)));
                map.put(checked(name, key), reader.apply(single, key));
            });
        }
        return TreePMap.from(map);
    }

    /** The request that {@code url}, {@code method} and {@code header} describe. */
    HttpCall httpCall(String urlName, String usualMethod, Tls tls, boolean followsRedirects) {
        try {
            HttpSyntax.url(required(urlName));
        } catch (MalformedURLException e) {
            throw problem(urlName, "is unusable: " + e.getMessage());
        }
        String method = text("method", usualMethod);
        if (!TOKEN.matcher(method).matches()) {
            throw problem("method", "must be an HTTP method, not " + quote(method));
        }
        return new HttpCall(text(urlName), method, map("header", Fields::headerValues), tls, followsRedirects);
    }

    private List<String> headerValues(String name) {
        List<String> values = isList(name) ? texts(name) : List.of(text(name));
        if (!TOKEN.matcher(name).matches()
                || values.stream().anyMatch(value -> value.contains("\n") || value.contains("\r"))) {
            throw problem(name, "is not a valid HTTP header");
        }
        return values;
    }
}
