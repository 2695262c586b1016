package muster.protocol.spec.check;

import java.util.List;
import java.util.stream.Collectors;
import muster.protocol.text.Spelling;

final class Wording {
    private static final int LONGEST_QUOTE = 80;

    private Wording() {}

    static String quote(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + shown.replaceAll("\\p{Cntrl}", " ") + '"';
    }

    static String notOneOf(String word, List<String> known) {
        return quote(word) + " is not one of "
                + known.stream().map(Wording::quote).collect(Collectors.joining(", ")) + suggestion(word, known);
    }

    static String suggestion(String word, List<String> known) {
        // Any sign is one slip away from any other.
        if (word.length() < 3) {
            return "";
        }
        return Spelling.nearest(word, known)
                .map(near -> "; did you mean " + quote(near) + "?")
                .orElse("");
    }
}
