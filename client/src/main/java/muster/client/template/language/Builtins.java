package muster.client.template.language;

import static muster.client.template.value.Function.ANY;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Function;
import muster.client.template.value.Nil;
import muster.client.template.value.Printf;
import muster.client.template.value.Quoting;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** The functions that belong to the language. */
final class Builtins {
    private static final Map<Integer, String> HTML = Map.of(
            0,
            "\uFFFD",
            (int) '"',
            "&#34;",
            (int) '\'',
            "&#39;",
            (int) '&',
            "&amp;",
            (int) '<',
            "&lt;",
            (int) '>',
            "&gt;");

    private Builtins() {}

    static void addTo(Library library) {
        // The evaluator stops at the argument that decides, and passes only that one.
        library.add("and", 1, ANY, call -> call.get(0));
        library.add("or", 1, ANY, call -> call.get(0));
        library.add("not", 1, call -> !Values.isTrue(call.get(0)));
        library.add("eq", 2, ANY, call -> call.from(1).stream().anyMatch(other -> equal(call.get(0), other)));
        library.add("ne", 2, call -> !equal(call.get(0), call.get(1)));
        library.add("lt", 2, call -> less(call.get(0), call.get(1)));
        library.add("le", 2, call -> less(call.get(0), call.get(1)) || equal(call.get(0), call.get(1)));
        library.add("gt", 2, call -> less(call.get(1), call.get(0)));
        library.add("ge", 2, call -> less(call.get(1), call.get(0)) || equal(call.get(0), call.get(1)));
        library.add("len", 1, call -> (long) length(call.get(0)));
        library.add("index", 1, ANY, call -> call.from(1).stream().reduce(call.get(0), Builtins::element));
        library.add("slice", 1, 4, Builtins::slice);
        library.add("call", 1, ANY, Builtins::call);
        library.add("print", 0, ANY, call -> Printf.print(call.all()));
        library.add("println", 0, ANY, call -> Printf.join(" ", call.all()) + "\n");
        library.add("printf", 1, ANY, call -> Printf.format(call.text(0), call.from(1)));
        library.add("html", 0, ANY, call -> escape(call, c -> HTML.getOrDefault(c, Character.toString(c))));
        library.add("js", 0, ANY, call -> escape(call, Builtins::forScript));
        library.add("urlquery", 0, ANY, call -> escape(call, Builtins::forQuery));
    }

    private static boolean equal(Object first, Object second) {
        Object a = Values.plain(first);
        Object b = Values.plain(second);
        if (a == Nil.NIL || b == Nil.NIL) {
            return a.equals(b);
        }
        requireAlike(a, b);
        if (a instanceof List<?> || a instanceof Dict) {
            throw new ValueException("values of type %s cannot be compared".formatted(Values.typeName(a)));
        }
        return (a instanceof Double x && b instanceof Double y)
                ? x.doubleValue() == y.doubleValue()
                : Values.walkable(a).equals(Values.walkable(b));
    }

    private static boolean less(Object first, Object second) {
        Object a = Values.plain(first);
        Object b = Values.plain(second);
        requireAlike(a, b);
        if (a instanceof String x && b instanceof String y) {
            return Arrays.compareUnsigned(Utf8.encode(x), Utf8.encode(y)) < 0;
        }
        if (a instanceof Number x && b instanceof Number y) {
            return a instanceof Long ? x.longValue() < y.longValue() : x.doubleValue() < y.doubleValue();
        }
        throw new ValueException("values of type %s have no order".formatted(Values.typeName(a)));
    }

    private static void requireAlike(Object a, Object b) {
        if (!Values.kind(a).equals(Values.kind(b))) {
            throw new ValueException(
                    "incompatible types for comparison: %s and %s".formatted(Values.typeName(a), Values.typeName(b)));
        }
    }

    private static int length(Object value) {
        if (Values.plain(value) instanceof String text) {
            return Utf8.length(text);
        }
        if (value instanceof List<?> list) {
            return list.size();
        }
        if (value instanceof Dict dict) {
            return dict.entries().size();
        }
        throw new ValueException("a value of type %s has no length".formatted(Values.typeName(value)));
    }

    private static Object element(Object of, Object key) {
        if (of instanceof Dict dict && Values.plain(key) instanceof String name) {
            return dict.get(name);
        }
        if ((of instanceof List<?> || of instanceof String) && key instanceof Long index) {
            if (index < 0 || index >= length(of)) {
                throw new ValueException("index out of range: %d, with length %d".formatted(index, length(of)));
            }
            return of instanceof List<?> list
                    ? list.get(index.intValue())
                    : (Object) Byte.toUnsignedLong(Utf8.encode((String) of)[index.intValue()]);
        }
        throw new ValueException("can't index a value of type %s with one of type %s"
                .formatted(Values.typeName(of), Values.typeName(key)));
    }

    private static Object slice(Arguments call) {
        Object of = call.get(0) instanceof List<?> ? call.get(0) : call.text(0);
        int length = length(of);
        int from = call.count() > 1 ? call.small(1) : 0;
        int to = call.count() > 2 ? call.small(2) : length;
        int capacity = call.count() > 3 ? call.small(3) : length;
        if (from < 0 || from > to || to > capacity || capacity > length) {
            throw new ValueException("index out of range: %d to %d, with length %d".formatted(from, to, length));
        }
        return of instanceof List<?> list ? List.copyOf(list.subList(from, to)) : Utf8.slice((String) of, from, to);
    }

    private static Object call(Arguments call) {
        if (call.get(0) instanceof Function function) {
            return function.call(call.from(1));
        }
        throw new ValueException("a value of type %s is no function".formatted(Values.typeName(call.get(0))));
    }

    private static String escape(Arguments call, IntFunction<String> escaped) {
        StringBuilder out = new StringBuilder();
        Printf.print(call.all())
                .codePoints()
                .forEach(c -> Values.checkLength(out.append(escaped.apply(c)).length()));
        return out.toString();
    }

    private static String forScript(int character) {
        if ("\\'\"".indexOf(character) >= 0) {
            return "\\" + (char) character;
        }
        return "<>&=".indexOf(character) < 0 && Quoting.isPrintable(character)
                ? Character.toString(character)
                : "\\u%04X".formatted(character);
    }

    private static String forQuery(int character) {
        if (character < 0x80 && (Character.isLetterOrDigit(character) || "-_.~".indexOf(character) >= 0)) {
            return Character.toString(character);
        }
        return character == ' '
                ? "+"
                : HexFormat.of().withUpperCase().withPrefix("%").formatHex(Utf8.encode(Character.toString(character)));
    }
}
