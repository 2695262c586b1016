package muster.client.template.function;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.template.value.Dict;
import muster.client.template.value.Nil;
import muster.client.template.value.Printf;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import org.jspecify.annotations.Nullable;

/** Writes a map as TOML. It has no null, so an entry that is nil is left out. */
final class TomlText {
    private final StringBuilder out = new StringBuilder();

    private TomlText() {}

    static String write(Dict document) {
        TomlText writer = new TomlText();
        writer.table(Values.walkable(document).entries(), List.of());
        return writer.out.toString().strip();
    }

    private void table(Map<String, Object> entries, List<String> path) {
        String margin = "  ".repeat(path.size());
        entries.forEach((key, value) -> {
            if (value != Nil.NIL && entriesOf(value) == null && !isListOfTables(value)) {
                line(margin + key(key) + " = " + inline(value));
            }
        });
        entries.forEach((key, value) -> {
            List<String> inner =
                    Stream.concat(path.stream(), Stream.of(key(key))).toList();
            Map<String, Object> table = entriesOf(value);
            if (table != null) {
                line((path.isEmpty() ? "\n" : "") + margin + "[" + Printf.join(".", inner) + "]");
                table(table, inner);
            } else if (isListOfTables(value)) {
                for (Object element : (List<?>) value) {
                    line("\n" + margin + "[[" + Printf.join(".", inner) + "]]");
                    table(requireNonNull(entriesOf(element)), inner);
                }
            }
        });
    }

    private void line(String text) {
        Values.checkLength(out.append(text).append('\n').length());
    }

    private static @Nullable Map<String, Object> entriesOf(Object value) {
        if (value instanceof Struct struct && struct.encoded() == null) {
            return struct.fields();
        }
        return value instanceof Dict dict ? dict.entries() : null;
    }

    private static boolean isListOfTables(Object value) {
        return value instanceof List<?> list
                && !list.isEmpty()
                && list.stream().allMatch(element -> entriesOf(element) != null);
    }

    private static String key(String key) {
        return key.matches("[\\w-]+") ? key : inline(key);
    }

    private static String inline(Object value) {
        Map<String, Object> table = entriesOf(value);
        if (table != null) {
            return table.entrySet().stream()
                    .filter(entry -> entry.getValue() != Nil.NIL)
                    .map(entry -> key(entry.getKey()) + " = " + inline(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(TomlText::inline).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value == Nil.NIL) {
            throw new ValueException("TOML cannot hold nil in a list");
        }
        String json = JsonText.write(value, false, false);
        return value instanceof Double && json.matches("-?\\d+") ? json + ".0" : json;
    }
}
