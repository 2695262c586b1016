package muster.cli.terminal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text in aligned columns. An empty cell shows as {@code <none>}, so that scripts can count fields. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final String separator;

    private Table(String separator) {
        this.separator = separator;
    }

    /** Starts a table with one row for each item. */
    public static <T> Columns<T> of(Collection<T> items) {
        return new Columns<>(List.copyOf(items));
    }

    /** Starts a list of {@code name = value} lines. */
    public static Table fields() {
        return new Table(" = ");
    }

    public static Table fields(SortedMap<String, String> values) {
        Table table = fields();
        values.forEach(table::field);
        return table;
    }

    public Table field(String name, Object value) {
        return row(Stream.of(name, value));
    }

    /** Adds the field unless its value is empty. */
    public Table optionalField(String name, String value) {
        return value.isEmpty() ? this : field(name, value);
    }

    private Table row(Stream<?> cells) {
        rows.add(cells.map(String::valueOf)
                .map(cell -> cell.isEmpty() ? "<none>" : Words.printable(cell))
                .toList());
        return this;
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream().map(row -> line(row, widths)).collect(Collectors.joining("\n"));
    }

    private String line(List<String> row, int[] widths) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> row.get(column) + " ".repeat(widths[column] - width(row.get(column))))
                .collect(Collectors.joining(separator))
                .stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    /** Keeps each heading beside the code that fills its column. */
    public static final class Columns<T> {
        private final List<T> items;
        private final Map<String, Function<T, Object>> cells = new LinkedHashMap<>();

        private Columns(List<T> items) {
            this.items = items;
        }

        public Columns<T> column(String heading, Function<T, Object> cell) {
            cells.put(heading, cell);
            return this;
        }

        public Columns<T> columnIf(boolean shown, String heading, Function<T, Object> cell) {
            return shown ? column(heading, cell) : this;
        }

        public Table table() {
            Table table = new Table("  ").row(cells.keySet().stream());
            items.forEach(item -> table.row(cells.values().stream().map(cell -> cell.apply(item))));
            return table;
        }

        /** The table, or {@code otherwise} if it would have no rows. */
        public String or(String otherwise) {
            return items.isEmpty() ? otherwise : table().toString();
        }
    }
}
