package muster.protocol.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the patterns that are of a modest size and yet would break RE2/J. */
final class RegexHazards {
    /** Matching recurses once for each instruction that it can reach without reading a character. */
    private static final int LARGEST_PROGRAM = 4_000;

    /** A repeat after a flag group, or around quoted text, multiplies more than it seems to. */
    private static final Pattern HIDDEN_REPEAT = Pattern.compile("(?s)\\(\\?[a-zA-Z-]*+\\)\\{|\\\\Q.*\\{\\d");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final Pattern HEX_ESCAPE = Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,5}|10\\p{XDigit}{4})}");

    /** Folding the case of these old Cyrillic letters, alone or in a range, never ends. */
    private static final Pattern ENDLESS_FOLD =
            Pattern.compile("(?s)[\\x{1C80}-\\x{1C88}]|^[^\\[]*+\\[.*[\\x00-\\x{1C88}]-\\\\?[\\x{1C80}-\\x{10FFFF}]");

    private RegexHazards() {}

    static void checkText(String pattern) {
        if (HIDDEN_REPEAT.matcher(pattern).find()) {
            throw new IllegalArgumentException("a counted repeat cannot follow a flag group or \\Q");
        }
        if (IGNORES_CASE.matcher(pattern).find()
                && ENDLESS_FOLD.matcher(withoutHexEscapes(pattern)).find()) {
            throw new IllegalArgumentException("a pattern that ignores case cannot cover U+1C80 to U+1C88");
        }
    }

    static void checkProgramSize(int instructions) {
        if (instructions > LARGEST_PROGRAM) {
            throw new IllegalArgumentException(
                    "the pattern needs more than the limit of " + LARGEST_PROGRAM + " instructions");
        }
    }

    private static String withoutHexEscapes(String pattern) {
        return HEX_ESCAPE
                .matcher(pattern)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
