package muster.client.template.function;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import muster.client.template.language.Library;
import muster.client.template.value.Function;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.text.BoundedRegex;

/** Regular expressions, in Go's syntax. */
final class RegexFunctions {
    private static final java.util.regex.Pattern REFERENCE =
            java.util.regex.Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)})");
    /** Matching is linear in the text times the pattern, and cannot be interrupted. */
    private static final long MOST_WORK = 1L << 30;

    private RegexFunctions() {}

    static void addTo(Library library) {
        Function matches =
                Function.of(2, call -> matcher(call.text(0), call.text(1)).find());
        library.add("regexMatch", matches);
        library.add("regexReplaceAll", 3, call -> replace(call.text(0), call.text(2), call.text(1)));
        library.add("sprig_regexMatch", matches);
        library.add("sprig_regexReplaceAll", 3, call -> replace(call.text(0), call.text(1), call.text(2)));
        library.add(
                "sprig_regexReplaceAllLiteral",
                3,
                call -> replace(call.text(0), call.text(1), call.text(2).replace("$", "$$")));
        library.add("sprig_regexFind", 2, call -> String.join("", findAll(call.text(0), call.text(1), 1)));
        library.add("sprig_regexFindAll", 3, call -> findAll(call.text(0), call.text(1), call.small(2)));
        library.add("sprig_regexSplit", 3, call -> split(call.text(0), call.text(1), call.small(2)));
        library.add("sprig_regexQuoteMeta", 1, call -> Pattern.quote(call.text(0)));
    }

    static Matcher matcher(String expression, String text) {
        Pattern pattern;
        try {
            pattern = BoundedRegex.compile(expression);
        } catch (IllegalArgumentException e) {
            throw new ValueException(String.valueOf(e.getMessage()));
        }
        if ((long) pattern.programSize() * text.length() > MOST_WORK) {
            throw new ValueException("the text is too long for so large a regular expression");
        }
        return pattern.matcher(text);
    }

    /** Goes through the matches as Go does, passing over an empty one that touches the one before. */
    private static void each(Matcher matcher, int limit, Runnable action) {
        int found = 0;
        int lastEnd = -1;
        while (found != limit && matcher.find()) {
            if (matcher.end() > lastEnd) {
                Values.checkCount(++found);
                action.run();
            }
            lastEnd = matcher.end();
        }
    }

    private static List<String> findAll(String expression, String text, int limit) {
        Matcher matcher = matcher(expression, text);
        List<String> found = new ArrayList<>();
        each(matcher, limit, () -> found.add(matcher.group()));
        return found;
    }

    private static List<String> split(String expression, String text, int limit) {
        Matcher matcher = matcher(expression, text);
        List<String> pieces = new ArrayList<>();
        int[] start = {0};
        each(matcher, -1, () -> {
            if (pieces.size() != limit - 1 && matcher.end() > 0 && matcher.start() < text.length()) {
                pieces.add(text.substring(start[0], matcher.start()));
                start[0] = matcher.end();
            }
        });
        pieces.add(text.substring(start[0]));
        return limit == 0 ? List.of() : pieces;
    }

    private static String replace(String expression, String text, String replacement) {
        Matcher matcher = matcher(expression, text);
        StringBuilder out = new StringBuilder();
        int[] done = {0};
        each(matcher, -1, () -> {
            out.append(text, done[0], matcher.start());
            done[0] = matcher.end();
            expand(replacement, matcher, out);
        });
        return out.append(text, done[0], text.length()).toString();
    }

    private static void expand(String replacement, Matcher match, StringBuilder out) {
        var reference = REFERENCE.matcher(replacement);
        while (reference.find()) {
            String name = reference.group(1) != null ? reference.group(1) : reference.group(2);
            reference.appendReplacement(
                    out, name == null ? "\\$" : java.util.regex.Matcher.quoteReplacement(group(match, name)));
            Values.checkLength(out.length());
        }
        Values.checkLength(reference.appendTail(out).length());
    }

    /** A group that does not exist, or took no part, is empty. */
    private static String group(Matcher match, String name) {
        Integer number = name.matches("\\d{1,4}")
                ? Integer.valueOf(name)
                : match.pattern().namedGroups().get(name);
        return number == null || number > match.groupCount() ? "" : requireNonNullElse(match.group(number), "");
    }
}
