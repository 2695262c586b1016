package muster.client.template.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import muster.client.template.language.Library;
import muster.client.template.value.Dict;
import muster.client.template.value.Printf;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** The string functions of consul-template. The text is the last argument, so that it can be piped in. */
final class TextFunctions {
    private static final Pattern START_OF_FILLED_LINE =
            Pattern.compile("^(?=[^\n])", Pattern.MULTILINE | Pattern.UNIX_LINES);
    private static final Pattern START_OF_WORD = Pattern.compile("(?<![\\p{L}\\p{N}_])\\p{L}");
    /** Unlike Sprig, consul-template starts no word after an apostrophe. */
    private static final Pattern START_OF_TITLE_WORD = Pattern.compile("(?<!\\p{L}['’])" + START_OF_WORD.pattern());

    private TextFunctions() {}

    static void addTo(Library library) {
        library.add("toLower", 1, call -> mapped(call.text(0), Character::toLowerCase));
        library.add("toUpper", 1, call -> mapped(call.text(0), Character::toUpperCase));
        library.add(
                "toTitle",
                1,
                call -> START_OF_TITLE_WORD
                        .matcher(call.text(0))
                        .replaceAll(letter -> mapped(letter.group(), Character::toTitleCase)));
        library.add("trimSpace", 1, call -> call.text(0).strip());
        library.add("trim", 1, 2, call -> call.count() == 1 ? call.text(0).strip() : trim(call.text(1), call.text(0)));
        library.add("trimPrefix", 2, call -> withoutPrefix(call.text(1), call.text(0)));
        library.add("trimSuffix", 2, call -> withoutSuffix(call.text(1), call.text(0)));
        library.add("replaceAll", 3, call -> replace(call.text(2), call.text(0), call.text(1)));
        library.add(
                "split",
                2,
                call -> call.text(1).isBlank() ? List.of() : split(call.text(1).strip(), call.text(0), -1));
        library.add("splitToMap", 3, call -> splitToMap(call.text(2), call.text(0), call.text(1)));
        library.add("join", 2, call -> Printf.join(call.text(0), call.list(1)));
        library.add("indent", 2, call -> {
            String text = call.text(1);
            String margin = repeat(" ", call.integer(0));
            Values.checkLength(text.length() + margin.length() * text.lines().count());
            return START_OF_FILLED_LINE.matcher(text).replaceAll(margin);
        });
    }

    static String mapped(String text, IntUnaryOperator change) {
        int[] characters = text.codePoints().map(change).toArray();
        return new String(characters, 0, characters.length);
    }

    static String initials(String text, IntUnaryOperator change) {
        return START_OF_WORD.matcher(text).replaceAll(letter -> mapped(letter.group(), change));
    }

    static String trim(String text, String characters) {
        Set<Integer> cut = characters.codePoints().boxed().collect(Collectors.toSet());
        int[] kept = text.codePoints().dropWhile(cut::contains).toArray();
        int end = kept.length;
        while (end > 0 && cut.contains(kept[end - 1])) {
            end--;
        }
        return new String(kept, 0, end);
    }

    static String withoutPrefix(String text, String prefix) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    static String withoutSuffix(String text, String suffix) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    static String repeat(String text, long times) {
        if (times < 0) {
            throw new ValueException("the count must not be negative");
        }
        Values.checkLength(text.length() * Math.min(times, Integer.MAX_VALUE));
        return text.isEmpty() ? "" : text.repeat((int) times);
    }

    static String replace(String text, String old, String replacement) {
        List<String> pieces = split(text, old, -1);
        return old.isEmpty()
                ? replacement + Printf.join(replacement, pieces) + (text.isEmpty() ? "" : replacement)
                : Printf.join(replacement, pieces);
    }

    /** Into at most {@code limit} pieces unless that is negative, and into characters if the separator is empty. */
    static List<String> split(String text, String separator, int limit) {
        List<String> pieces = new ArrayList<>();
        if (limit == 0 || (text.isEmpty() && separator.isEmpty())) {
            return pieces;
        }
        int start = 0;
        while (Values.checkCount(pieces.size() + 1L) != limit) {
            int end = separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
            if (end < 0 || end == text.length()) {
                break;
            }
            pieces.add(text.substring(start, end));
            start = end + separator.length();
        }
        pieces.add(text.substring(start));
        return pieces;
    }

    private static Dict splitToMap(String text, String betweenPairs, String withinPair) {
        Dict map = new Dict("");
        for (String pair : text.isBlank() ? List.<String>of() : split(text.strip(), betweenPairs, -1)) {
            List<String> halves = split(pair, withinPair, 2);
            if (halves.size() == 2) {
                map.put(halves.get(0), halves.get(1));
            }
        }
        return map;
    }
}
