package muster.client.template.function;

import static muster.client.template.function.TextFunctions.initials;
import static muster.client.template.function.TextFunctions.mapped;
import static muster.client.template.function.TextFunctions.repeat;
import static muster.client.template.function.TextFunctions.replace;
import static muster.client.template.function.TextFunctions.split;
import static muster.client.template.value.Function.ANY;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Nil;
import muster.client.template.value.Printf;
import muster.client.template.value.Quoting;
import muster.client.template.value.Utf8;
import muster.client.template.value.Values;

/** Sprig's string functions. */
final class SprigText {
    private static final Pattern BETWEEN_WORDS =
            Pattern.compile("[-_\\s]|(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");
    private static final String ELLIPSIS = "...";

    private SprigText() {}

    static void addTo(Library library) {
        change(library, "trim", String::strip);
        change(library, "upper", text -> mapped(text, Character::toUpperCase));
        change(library, "lower", text -> mapped(text, Character::toLowerCase));
        change(library, "title", text -> initials(text, Character::toTitleCase));
        change(library, "untitle", text -> initials(text, Character::toLowerCase));
        change(
                library,
                "swapcase",
                text -> mapped(
                        text, c -> Character.isLowerCase(c) ? Character.toUpperCase(c) : Character.toLowerCase(c)));
        change(library, "nospace", text -> text.replaceAll("(?U)\\s", ""));
        change(library, "initials", text -> text.replaceAll("(?U)\\s*+(\\S)\\S*+|\\s++", "$1"));
        change(library, "snakecase", text -> words(text, "_"));
        change(library, "kebabcase", text -> words(text, "-"));
        change(
                library,
                "camelcase",
                text -> initials(words(text, " "), Character::toTitleCase).replace(" ", ""));
        library.add("sprig_trimAll", 2, call -> TextFunctions.trim(call.text(1), call.text(0)));
        library.add("sprig_trimPrefix", 2, call -> TextFunctions.withoutPrefix(call.text(1), call.text(0)));
        library.add("sprig_trimSuffix", 2, call -> TextFunctions.withoutSuffix(call.text(1), call.text(0)));
        library.add("sprig_contains", 2, call -> call.text(1).contains(call.text(0)));
        library.add("sprig_hasPrefix", 2, call -> call.text(1).startsWith(call.text(0)));
        library.add("sprig_hasSuffix", 2, call -> call.text(1).endsWith(call.text(0)));
        library.add("sprig_repeat", 2, call -> repeat(call.text(1), call.integer(0)));
        library.add("sprig_replace", 3, call -> replace(call.text(2), call.text(0), call.text(1)));
        library.add("sprig_indent", 2, SprigText::indent);
        library.add("sprig_nindent", 2, call -> "\n" + indent(call));
        library.add("sprig_plural", 3, call -> call.text(call.integer(2) == 1 ? 0 : 1));
        library.add("sprig_quote", 0, ANY, call -> joined(" ", call.all(), Quoting::quote));
        library.add("sprig_squote", 0, ANY, call -> joined(" ", call.all(), text -> "'" + text + "'"));
        library.add("sprig_cat", 0, ANY, call -> joined(" ", call.all(), text -> text));
        library.add("sprig_join", 2, call -> Printf.join(call.text(0), texts(call.get(1))));
        library.add("sprig_toString", 1, call -> Values.text(call.get(0)));
        library.add("sprig_toStrings", 1, call -> texts(call.get(0)));
        library.add(
                "sprig_sortAlpha",
                1,
                call -> texts(call.get(0)).stream().sorted().toList());
        library.add("sprig_splitList", 2, call -> split(call.text(1), call.text(0), -1));
        library.add("sprig_split", 2, call -> numbered(split(call.text(1), call.text(0), -1)));
        library.add("sprig_splitn", 3, call -> numbered(split(call.text(2), call.text(0), call.small(1))));
        library.add("sprig_substr", 3, call -> part(call.text(2), call.small(0), call.small(1)));
        library.add(
                "sprig_trunc",
                2,
                call -> call.small(0) < 0
                        ? part(call.text(1), Utf8.length(call.text(1)) + call.small(0), -1)
                        : part(call.text(1), 0, call.small(0)));
        library.add(
                "sprig_abbrev",
                2,
                call -> call.small(0) <= ELLIPSIS.length() || Utf8.length(call.text(1)) <= call.small(0)
                        ? call.text(1)
                        : part(call.text(1), 0, call.small(0) - ELLIPSIS.length()) + ELLIPSIS);
        library.add("sprig_wrap", 2, call -> wrap(call.text(1), call.small(0), "\n"));
        library.add("sprig_wrapWith", 3, call -> wrap(call.text(2), call.small(0), call.text(1)));
    }

    private static void change(Library library, String name, UnaryOperator<String> change) {
        library.add("sprig_" + name, 1, call -> change.apply(call.text(0)));
    }

    private static String words(String text, String separator) {
        return BETWEEN_WORDS.matcher(text).replaceAll(separator).toLowerCase(Locale.ROOT);
    }

    private static String indent(Arguments call) {
        String margin = repeat(" ", call.integer(0));
        return margin + replace(call.text(1), "\n", "\n" + margin);
    }

    /** The texts of a list's elements, or of one value. Nil is left out. */
    private static List<String> texts(Object value) {
        List<?> values = Values.walkable(value) instanceof List<?> list ? list : List.of(value);
        return values.stream().filter(each -> each != Nil.NIL).map(Values::text).toList();
    }

    private static String joined(String separator, List<Object> values, UnaryOperator<String> change) {
        return Printf.join(separator, texts(values).stream().map(change).toList());
    }

    private static Dict numbered(List<String> pieces) {
        Dict dict = new Dict("");
        IntStream.range(0, pieces.size()).forEach(at -> dict.put("_" + at, pieces.get(at)));
        return dict;
    }

    /** A negative end is the text's own. */
    private static String part(String text, int from, int to) {
        int length = Utf8.length(text);
        int end = to < 0 ? length : Math.min(to, length);
        return Utf8.slice(text, Math.max(0, Math.min(from, end)), end);
    }

    private static String wrap(String text, int width, String lineBreak) {
        StringBuilder out = new StringBuilder();
        int lineStart = 0;
        for (String word : split(text, " ", -1)) {
            if (out.length() > lineStart) {
                boolean full = out.length() - lineStart + 1 + word.length() > width;
                Values.checkLength(out.append(full ? lineBreak : " ").length());
                lineStart = full ? out.length() : lineStart;
            }
            out.append(word);
        }
        return out.toString();
    }
}
