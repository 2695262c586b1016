package muster.hcl.function;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Budget;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.protocol.text.BoundedRegex;

/** Replaces the matches of an RE2 pattern, paying for each character that the matcher reads. */
final class RegexReplacer {
    private static final int COMPILE_STEPS_PER_CHARACTER = 50;
    private static final int INSTRUCTIONS_PER_STEP = 32;

    private final Pattern pattern;
    private final Budget budget;
    private final long instructionsPerCharacter;
    private long unpaid;

    RegexReplacer(String expression, Budget budget) {
        budget.spend((long) expression.length() * (COMPILE_STEPS_PER_CHARACTER + expression.length() / 64));
        try {
            this.pattern = BoundedRegex.compile(expression);
        } catch (IllegalArgumentException e) {
            throw new ValueException(e.getMessage() + ".", "Patterns are RE2, without lookaround or backreferences.");
        }
        budget.spend(pattern.programSize());
        this.budget = budget;
        this.instructionsPerCharacter = pattern.programSize() * (1L + pattern.groupCount() / 8);
    }

    Value replaceAll(String text, String template) {
        BoundedText out = new BoundedText();
        Matcher matcher = pattern.matcher(new Metered(text));
        int copied = 0;
        int from = 0;
        while (from <= text.length() && matcher.find(from)) {
            out.append(text.substring(copied, matcher.start()));
            // An empty match right after another match is not one more.
            if (matcher.end() > copied || matcher.start() == 0) {
                expand(template, matcher, out);
            }
            copied = matcher.end();
            int width = from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
            from = Math.max(copied, from + width);
        }
        return out.append(text.substring(copied)).toValue();
    }

    /** {@code $1}, {@code $name} and {@code ${name}} are groups, and {@code $$} is a dollar sign. */
    private void expand(String template, Matcher match, BoundedText out) {
        budget.spend(1 + template.length() / 4);
        int at = 0;
        while (at < template.length()) {
            char c = template.charAt(at++);
            if (c != '$' || template.startsWith("$", at)) {
                out.append(c);
                at += c == '$' ? 1 : 0;
                continue;
            }
            int brace = template.startsWith("{", at) ? 1 : 0;
            int end = endOfName(template, at + brace);
            if (end == at + brace || (brace == 1 && !template.startsWith("}", end))) {
                out.append('$');
            } else {
                String group = group(template.substring(at + brace, end), match);
                budget.spendOnText(group.length());
                out.append(group);
                at = end + brace;
            }
        }
    }

    private static int endOfName(String template, int start) {
        int end = start;
        while (end < template.length()
                && (Character.isLetterOrDigit(template.charAt(end)) || template.charAt(end) == '_')) {
            end++;
        }
        return end;
    }

    private String group(String name, Matcher match) {
        boolean numbered = name.length() < 8 && name.chars().allMatch(c -> c >= '0' && c <= '9');
        int index = numbered ? Integer.parseInt(name) : pattern.namedGroups().getOrDefault(name, Integer.MAX_VALUE);
        return index > pattern.groupCount() ? "" : requireNonNullElse(match.group(index), "");
    }

    /** One search is linear, but each may read on to the end of the text, so only counting bounds them all. */
    private final class Metered implements CharSequence {
        private final String text;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            unpaid += instructionsPerCharacter;
            budget.spend(unpaid / INSTRUCTIONS_PER_STEP);
            unpaid %= INSTRUCTIONS_PER_STEP;
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
