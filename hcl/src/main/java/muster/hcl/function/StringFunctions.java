package muster.hcl.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import muster.hcl.value.Budget;
import muster.hcl.value.Graphemes;
import muster.hcl.value.Sequence;
import muster.hcl.value.Sizes;
import muster.hcl.value.Value;

final class StringFunctions {
    /** Characters that a search compares in one step. At worst it tries the whole needle at every position. */
    private static final int COMPARISONS_PER_STEP = 512;

    private StringFunctions() {}

    static List<Builtin> all() {
        return List.of(
                Builtin.text("upper", text -> mapped(text, Character::toUpperCase)),
                Builtin.text("lower", text -> mapped(text, Character::toLowerCase)),
                Builtin.text("title", StringFunctions::title),
                Builtin.text("chomp", text -> trimmed(text, c -> false, c -> c == '\n' || c == '\r')),
                Builtin.text("trimspace", text -> trimmed(text, StringFunctions::isSpace, StringFunctions::isSpace)),
                Builtin.text("trim", StringFunctions::trim),
                Builtin.text("trimprefix", (text, cut) -> text.startsWith(cut) ? text.substring(cut.length()) : text),
                Builtin.text(
                        "trimsuffix",
                        (text, cut) -> text.endsWith(cut) ? text.substring(0, text.length() - cut.length()) : text),
                Builtin.of("strrev", 1, StringFunctions::reversed),
                Builtin.of("strlen", 1, arguments -> Value.of(boundaries(arguments).length - 1L)),
                Builtin.of("substr", 3, StringFunctions::substring),
                Builtin.of("indent", 2, StringFunctions::indent),
                Builtin.of("split", 2, StringFunctions::split),
                Builtin.atLeast("join", 2, StringFunctions::join),
                Builtin.of("replace", 3, StringFunctions::replace),
                Builtin.of(
                        "regex_replace",
                        3,
                        arguments -> new RegexReplacer(arguments.string(1), arguments.budget())
                                .replaceAll(arguments.string(0), arguments.string(2))),
                Builtin.atLeast("format", 1, Formatter::format),
                Builtin.atLeast("formatlist", 1, Formatter::formatList));
    }

    static Value reversed(Arguments arguments) {
        String text = arguments.string(0);
        int[] boundaries = boundaries(arguments);
        StringBuilder reversed = new StringBuilder(text.length());
        for (int i = boundaries.length - 1; i > 0; i--) {
            reversed.append(text, boundaries[i - 1], boundaries[i]);
        }
        return Value.of(reversed.toString());
    }

    private static int[] boundaries(Arguments arguments) {
        String text = arguments.string(0);
        arguments.budget().spend(text.length() / 2);
        return Graphemes.boundaries(text);
    }

    /** Character by character, so that the length stays: "ß" does not become "SS". */
    private static String mapped(String text, IntUnaryOperator change) {
        StringBuilder out = new StringBuilder(text.length());
        text.codePoints().map(change).forEachOrdered(out::appendCodePoint);
        return out.toString();
    }

    private static String title(String text) {
        StringBuilder out = new StringBuilder(text.length());
        boolean startsWord = true;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            out.appendCodePoint(startsWord ? Character.toTitleCase(c) : c);
            startsWord = c < 0x80 ? !Character.isLetterOrDigit(c) && c != '_' : isSpace(c);
        }
        return out.toString();
    }

    private static boolean isSpace(int c) {
        return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
    }

    private static String trim(String text, String characters) {
        Set<Integer> cut = characters.codePoints().boxed().collect(Collectors.toSet());
        return trimmed(text, cut::contains, cut::contains);
    }

    private static String trimmed(String text, IntPredicate leading, IntPredicate trailing) {
        int start = 0;
        int end = text.length();
        while (start < end && leading.test(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (start < end && trailing.test(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** A negative offset counts from the end, and a negative length reaches it. */
    private static Value substring(Arguments arguments) {
        int[] boundaries = boundaries(arguments);
        int count = boundaries.length - 1;
        int offset = arguments.integer(1);
        int length = arguments.integer(2);
        int first = offset < 0 ? Math.max(0, count + offset) : Math.min(offset, count);
        int last = length < 0 ? count : first + Math.min(length, count - first);
        return Value.of(arguments.string(0).substring(boundaries[first], boundaries[last]));
    }

    private static Value indent(Arguments arguments) {
        int spaces = arguments.natural(0);
        String text = arguments.string(1);
        long lines = Math.max(1, text.chars().filter(c -> c == '\n').count());
        arguments.budget().spendOnText(Sizes.checked(text.length() + lines * spaces));
        return Value.of(text.replace("\n", "\n" + " ".repeat(spaces)));
    }

    private static Value split(Arguments arguments) {
        return Sequence.ofStrings(pieces(arguments.string(1), arguments.string(0), arguments.budget()));
    }

    private static Value join(Arguments arguments) {
        List<String> all = arguments.from(1, arguments::strings).stream()
                .flatMap(List::stream)
                .toList();
        return joined(all, arguments.string(0), arguments.budget());
    }

    private static Value replace(Arguments arguments) {
        String needle = arguments.string(1);
        List<String> pieces = pieces(arguments.string(0), needle, arguments.budget());
        if (needle.isEmpty()) {
            // The empty string is also found at both ends.
            pieces.add(0, "");
            pieces.add("");
        }
        return joined(pieces, arguments.string(2), arguments.budget());
    }

    private static Value joined(List<String> pieces, String separator, Budget budget) {
        long length = pieces.stream().mapToLong(String::length).sum();
        budget.spendOnText(Sizes.checked(length + (pieces.size() - 1L) * separator.length()) + separator.length());
        return Value.of(String.join(separator, pieces));
    }

    /** What lies between the separators. An empty separator cuts between all characters. */
    private static List<String> pieces(String text, String separator, Budget budget) {
        budget.spend((long) text.length() * separator.length() / COMPARISONS_PER_STEP);
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (!separator.isEmpty() || start < text.length()) {
            budget.spend(1);
            int end = separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
            if (end < 0) {
                pieces.add(text.substring(start));
                break;
            }
            pieces.add(text.substring(start, end));
            start = end + separator.length();
        }
        return pieces;
    }
}
