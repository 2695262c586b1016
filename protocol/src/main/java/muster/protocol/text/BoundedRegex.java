package muster.protocol.text;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles users' regular expressions, in Go's syntax. Matching takes time linear in the text. */
public final class BoundedRegex {
    private static final int MAX_LENGTH = 4_096;
    private static final int MAX_DEPTH = 100;
    /** Counted repeats are compiled as copies, so nested ones multiply. */
    private static final int MAX_EXPANDED = 20_000;

    private static final Pattern COUNTED_REPEAT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}");

    private BoundedRegex() {}

    /** Throws {@link IllegalArgumentException} if the expression is malformed or too large. */
    public static Pattern compile(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("a regular expression has at most %d characters".formatted(MAX_LENGTH));
        }
        RegexHazards.checkText(expression);
        checkSize(expression);
        try {
            Pattern pattern = Pattern.compile(expression);
            RegexHazards.checkProgramSize(pattern.programSize());
            return pattern;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "\"%s\" is no regular expression: %s".formatted(expression, e.getDescription()), e);
        }
    }

    private static void checkSize(String expression) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        var repeat = COUNTED_REPEAT.matcher(expression);
        long size = 0;
        long lastItem = 0;
        for (int at = 0; at < expression.length(); at = endOfItem(expression, at)) {
            char next = expression.charAt(at);
            size++;
            if (next == '{' && repeat.find(at) && repeat.start() == at) {
                String most = repeat.group(2) == null || repeat.group(2).isEmpty() ? repeat.group(1) : repeat.group(2);
                size += lastItem * Math.max(0, Integer.parseInt(most) - 1);
            } else if (next == '(') {
                groupStarts.push(size);
            } else {
                lastItem = next == ')' && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
            }
            if (size > MAX_EXPANDED || groupStarts.size() > MAX_DEPTH) {
                throw new IllegalArgumentException(
                        "\"%s\" is too large: groups may nest %d deep and repeats expand to %d characters"
                                .formatted(expression, MAX_DEPTH, MAX_EXPANDED));
            }
        }
    }

    /** Escapes, quotations and character classes count as one item, and hide the brackets in them. */
    private static int endOfItem(String expression, int start) {
        if (expression.startsWith("\\Q", start)) {
            int end = expression.indexOf("\\E", start);
            return end < 0 ? expression.length() : end + 2;
        }
        if (expression.charAt(start) != '[') {
            return start + (expression.charAt(start) == '\\' ? 2 : 1);
        }
        int at = start + (expression.startsWith("[^", start) ? 2 : 1);
        do {
            int namedEnd = expression.startsWith("[:", at) ? expression.indexOf(":]", at) : -1;
            at = namedEnd >= 0 ? namedEnd + 2 : at + (expression.startsWith("\\", at) ? 2 : 1);
        } while (at < expression.length() && expression.charAt(at) != ']');
        return at + 1;
    }
}
