package muster.cli.api;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;

/** A path under {@code /v1} and its query. Whatever a user typed is escaped, so it stays one segment or value. */
public record Route(String path, SortedMap<String, String> query, List<Map.Entry<String, String>> repeated) {
    public Route(String path, SortedMap<String, String> query) {
        this(path, query, List.of());
    }

    public static Route of(String... segments) {
        return new Route(
                Stream.of(segments).map(Route::escape).collect(Collectors.joining("/", "/v1/", "")), new TreeMap<>());
    }

    /** Reads a path and query as someone would give them to curl. */
    public static Route parse(String target) {
        try {
            URI uri = URI.create(target);
            SortedMap<String, String> query = new TreeMap<>();
            List<Map.Entry<String, String>> repeated = new ArrayList<>();
            for (String pair : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
                String[] parts = pair.split("=", 2);
                String name = unescape(parts[0]);
                String value = parts.length > 1 ? unescape(parts[1]) : "";
                if (!pair.isEmpty() && query.putIfAbsent(name, value) != null) {
                    repeated.add(Map.entry(name, value));
                }
            }
            return new Route(uri.getRawPath(), query, List.copyOf(repeated));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("not a valid path: " + e.getMessage(), e);
        }
    }

    /** Adds segments, keeping the query. */
    public Route then(String... segments) {
        return new Route(path + of(segments).path.substring("/v1".length()), query, repeated);
    }

    /** Sets a parameter, unless the value is null or empty. */
    public Route with(String name, @Nullable Object value) {
        if (value == null || value.toString().isEmpty()) {
            return this;
        }
        SortedMap<String, String> more = new TreeMap<>(query);
        more.put(name, value.toString());
        return new Route(path, more, repeated);
    }

    /** Adds a parameter once for each value. */
    public Route withEach(String name, List<String> values) {
        return new Route(
                path,
                query,
                Stream.concat(repeated.stream(), values.stream().map(value -> Map.entry(name, value)))
                        .toList());
    }

    Route withDefault(String name, @Nullable String value) {
        return query.containsKey(name) ? this : with(name, value);
    }

    String target() {
        StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
        Stream.concat(query.entrySet().stream(), repeated.stream())
                .forEach(each -> parameters.add(escape(each.getKey()) + "=" + escape(each.getValue())));
        return path + parameters;
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }
}
