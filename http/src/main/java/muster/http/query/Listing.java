package muster.http.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.Parameters;
import muster.http.edge.Route;
import muster.http.filter.Filter;
import muster.http.json.Json;
import muster.protocol.row.Ranges;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/**
 * Which part of a list is asked for.
 *
 * @param perPage 0 for all
 * @param from the position of the page's first item, or null for the list's start
 */
public record Listing(
        String prefix, Filter filter, int perPage, @Nullable Position from, boolean reverse) {
    public static final Listing ALL = new Listing("", Filter.NONE, 0, null, false);

    /** An item's place in a list: by {@code rank}, then by {@code key}. */
    public record Position(long rank, String key) implements Comparable<Position> {
        public static Position of(String key) {
            return new Position(0, key);
        }

        /** Safe in a header and in a query string, whatever the key. */
        String token() {
            return rank + "."
                    + Base64.getUrlEncoder().withoutPadding().encodeToString(key.getBytes(StandardCharsets.UTF_8));
        }

        static Position parse(String token) {
            int dot = token.indexOf('.');
            byte[] key = Base64.getUrlDecoder().decode(token.substring(dot + 1));
            return new Position(
                    Long.parseLong(token.substring(0, Math.max(0, dot))), new String(key, StandardCharsets.UTF_8));
        }

        @Override
        public int compareTo(Position other) {
            return rank != other.rank ? Long.compare(rank, other.rank) : key.compareTo(other.key);
        }
    }

    /** How the items of one kind are ordered and shown. */
    public record Layout<T>(
            Function<T, Position> position, Function<T, JsonNode> shown, Function<T, JsonNode> filtered) {
        public static <T> Layout<T> of(Function<T, Position> position, Function<T, JsonNode> shown) {
            return new Layout<>(position, shown, shown);
        }
    }

    private record Placed<T>(Position position, T item) {}

    /** The route, taking the parameters that {@link #of} reads. */
    public static Route listed(Route route) {
        return route.taking("prefix", "filter", "per_page", "next_token", "reverse");
    }

    public static Listing of(Parameters parameters) {
        Position from;
        try {
            from = parameters.has("next_token") ? Position.parse(parameters.text("next_token")) : null;
        } catch (IllegalArgumentException e) {
            throw parameters.invalid("next_token", "the X-Nomad-NextToken header of the page before");
        }
        return new Listing(
                parameters.text("prefix"),
                Filter.parse(parameters.text("filter")),
                parameters.count("per_page"),
                from,
                parameters.flag("reverse"));
    }

    /** Oldest first, as Nomad lists things with random identifiers, unless a prefix of those is given. */
    public Position byCreation(ClusterState state, Row row) {
        return byCreation(row.key(), state.stamp(row));
    }

    private Position byCreation(String key, Stamp stamp) {
        return new Position(prefix.isEmpty() ? stamp.createIndex() : 0, key);
    }

    /** The page out of the items that have the prefix, in any order. */
    public <T> Answer page(Stream<T> items, Layout<T> layout) {
        return pageOf(onward(placed(items, layout)), layout);
    }

    /**
     * A table's items {@linkplain #byCreation by creation}, from the page's first on. Only those that are pulled are
     * looked up.
     */
    public <T> Stream<T> onwardByCreation(
            ClusterState state, Table table, AgeOrder ages, Function<String, @Nullable T> find) {
        return keysByCreation(state, table, ages).flatMap(key -> Stream.ofNullable(find.apply(key)));
    }

    private Stream<String> keysByCreation(ClusterState state, Table table, AgeOrder ages) {
        PSortedMap<String, Stamp> rows = state.stampsOf(table).rows();
        NavigableSet<Position> kept = perPage > 0 && prefix.isEmpty() ? ages.of(state, table) : null;
        if (kept == null) {
            return onward(Ranges.startingWith(rows, prefix).entrySet().stream()
                            .map(row -> new Placed<>(byCreation(row.getKey(), row.getValue()), row.getKey())))
                    .map(Placed::item);
        }
        NavigableSet<Position> directed = reverse ? kept.descendingSet() : kept;
        return (from == null ? directed : directed.tailSet(from, true)).stream().map(Position::key);
    }

    private <T> Stream<Placed<T>> onward(Stream<Placed<T>> all) {
        Comparator<Position> order = reverse ? Comparator.reverseOrder() : Comparator.naturalOrder();
        Comparator<Placed<T>> byPosition = (one, other) -> order.compare(one.position(), other.position());
        Stream<Placed<T>> onward = all.filter(placed -> from == null || order.compare(placed.position(), from) >= 0);
        if (perPage == 0) {
            return onward.sorted(byPosition);
        }
        // A heap puts in order only as many as the page takes.
        PriorityQueue<Placed<T>> heap = onward.collect(Collectors.toCollection(() -> new PriorityQueue<>(byPosition)));
        return Stream.generate(heap::remove).limit(heap.size());
    }

    /** A table's values from the page's first on, for a list whose positions are the table's keys. */
    public <V> Stream<V> onwardIn(PSortedMap<String, V> table, String keyPrefix) {
        PSortedMap<String, V> range = table;
        if (from != null) {
            range = reverse ? table.headMap(from.key(), true) : table.tailMap(from.key(), true);
        }
        range = Ranges.startingWith(range, keyPrefix);
        return (reverse ? range.descendingMap() : range).values().stream();
    }

    /** The page out of what {@link #onwardIn} or {@link #onwardByCreation} gave. It pulls no more than it needs. */
    public <T> Answer pageInOrder(Stream<T> items, Layout<T> layout) {
        return pageOf(placed(items, layout), layout);
    }

    private static <T> Stream<Placed<T>> placed(Stream<T> items, Layout<T> layout) {
        return items.map(item -> new Placed<>(layout.position().apply(item), item));
    }

    private <T> Answer pageOf(Stream<Placed<T>> ordered, Layout<T> layout) {
        List<Placed<T>> chosen = ordered.filter(
                        placed -> filter.accepts(() -> layout.filtered().apply(placed.item())))
                .limit(perPage == 0 ? Long.MAX_VALUE : perPage + 1L)
                .toList();
        boolean more = perPage > 0 && chosen.size() > perPage;
        Stream<JsonNode> shown = chosen.stream()
                .limit(more ? perPage : chosen.size())
                .map(placed -> layout.shown().apply(placed.item()));
        return new Answer(
                true, Json.encode(shown), more ? chosen.get(perPage).position().token() : "");
    }
}
