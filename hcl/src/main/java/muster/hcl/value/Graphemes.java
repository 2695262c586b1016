package muster.hcl.value;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Text as HCL sees it: composed, ordered by code point, and counted in the characters a reader perceives. */
public final class Graphemes {
    /** The order of UTF-8 bytes, which differs from {@link String#compareTo} beyond the first plane. */
    public static final Comparator<String> ORDER = Graphemes::compare;

    private static final char FIRST_COMBINING_MARK = 0x300;
    private static final int LONGEST_RUN_OF_MARKS = 256;
    private static final Pattern CLUSTER = Pattern.compile("\\X");

    private Graphemes() {}

    /** Where each grapheme starts, and then the length of the text. */
    public static int[] boundaries(String text) {
        IntStream.Builder starts = IntStream.builder();
        for (Matcher cluster = CLUSTER.matcher(text); cluster.find(); ) {
            starts.add(cluster.start());
        }
        return starts.add(text.length()).build().toArray();
    }

    public static int count(String text) {
        return boundaries(text).length - 1;
    }

    static String compose(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= FIRST_COMBINING_MARK) {
                refuseEndlessMarks(text);
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /** Normalizing sorts each run of marks, in time that grows with its square. */
    private static void refuseEndlessMarks(String text) {
        int run = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            int type = Character.getType(c);
            run = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK ? run + 1 : 0;
            if (run > LONGEST_RUN_OF_MARKS) {
                throw new ValueException(
                        "A character has more than the limit of " + LONGEST_RUN_OF_MARKS + " combining marks.");
            }
            i += Character.charCount(c);
        }
    }

    private static int compare(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }
}
