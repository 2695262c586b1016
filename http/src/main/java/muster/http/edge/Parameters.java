package muster.http.edge;

import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request's query string. An empty value counts as none, except for a flag, which it sets. */
public final class Parameters {
    private static final Set<String> DEFAULTS = Set.of("", "0", "false");
    private static final Parameters NONE = new Parameters(Map.of(), Set.of());

    private final Map<String, List<String>> values;
    private final Set<String> bare;

    private Parameters(Map<String, List<String>> values, Set<String> bare) {
        this.values = values;
        this.bare = bare;
    }

    public static Parameters parse(String query) {
        if (query.isEmpty()) {
            return NONE;
        }
        Map<String, List<String>> values = new LinkedHashMap<>();
        Set<String> bare = new HashSet<>();
        for (String pair : query.split("&", -1)) {
            int equals = pair.indexOf('=');
            String name = decode(equals < 0 ? pair : pair.substring(0, equals));
            if (equals < 0) {
                bare.add(name);
            }
            if (!pair.isEmpty()) {
                values.computeIfAbsent(name, absent -> new ArrayList<>())
                        .add(equals < 0 ? "" : decode(pair.substring(equals + 1)));
            }
        }
        return new Parameters(values, bare);
    }

    /** Clients spell out defaults, as in {@code global=false}, and those ask for nothing. A name alone is a flag. */
    boolean asksSomething(String name) {
        return bare.contains(name) || !DEFAULTS.contains(text(name));
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest("the query string has a malformed escape in \"%s\"".formatted(text));
        }
    }

    Set<String> names() {
        return values.keySet();
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    /** The first value, or the empty string. */
    public String text(String name) {
        List<String> given = all(name);
        return given.isEmpty() ? "" : given.get(0);
    }

    public boolean has(String name) {
        return !text(name).isEmpty();
    }

    public boolean flag(String name) {
        return flag(name, false);
    }

    public boolean flag(String name, boolean otherwise) {
        if (!values.containsKey(name)) {
            return otherwise;
        }
        return switch (text(name).toLowerCase(Locale.ROOT)) {
            case "", "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw invalid(name, "true or false");
        };
    }

    /** A whole number that is not negative. */
    public @Nullable Long number(String name) {
        return has(name) ? wholeNumber(name, text(name)) : null;
    }

    public long number(String name, long otherwise) {
        return requireNonNullElse(number(name), otherwise);
    }

    /** Like {@link #number}, with what is too large for an {@code int} cut down to fit. */
    public int count(String name) {
        return (int) Math.min(Integer.MAX_VALUE, number(name, 0));
    }

    public @Nullable Instant time(String name) {
        try {
            // An unescaped plus sign in the offset arrives as a space.
            return has(name)
                    ? OffsetDateTime.parse(text(name).replace(' ', '+')).toInstant()
                    : null;
        } catch (DateTimeParseException e) {
            throw invalid(name, "a time such as 2026-01-31T12:00:00Z");
        }
    }

    public ApiException invalid(String name, String expected) {
        return invalid(name, text(name), expected);
    }

    static long wholeNumber(String name, String text) {
        try {
            long number = Long.parseLong(text);
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw invalid(name, text, "a whole number");
        }
        throw invalid(name, text, "a number that is not negative");
    }

    private static ApiException invalid(String name, String text, String expected) {
        return ApiException.badRequest("invalid %s \"%s\": expected %s".formatted(name, text, expected));
    }
}
