package muster.protocol.text;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version such as {@code 1.10.0-beta.2}, ordered as Semantic Versioning orders it. Missing numbers count as zero.
 *
 * @param prerelease the dotted parts after the hyphen; empty for a release
 */
public record VersionNumber(List<Long> numbers, List<String> prerelease) implements Comparable<VersionNumber> {
    private static final int MAX_LENGTH = 200;
    private static final Pattern FORM = Pattern.compile("v?(\\d{1,18}(?:\\.\\d{1,18})*+)(?!\\d)"
            + "(?:(?:-|(?=[A-Za-z~]))([0-9A-Za-z~-]++(?:\\.[0-9A-Za-z~-]++)*+))?(?:\\+[0-9A-Za-z~.-]++)?");
    private static final Pattern NUMERIC = Pattern.compile("\\d+");

    /** Null if the text is no version. */
    public static @Nullable VersionNumber parse(String text) {
        Matcher form = FORM.matcher(text);
        if (text.length() > MAX_LENGTH || !form.matches()) {
            return null;
        }
        return new VersionNumber(
                Stream.of(form.group(1).split("\\.", -1)).map(Long::valueOf).toList(),
                form.group(2) == null ? List.of() : List.of(form.group(2).split("\\.", -1)));
    }

    public boolean isRelease() {
        return prerelease.isEmpty();
    }

    /** Compares the first few numbers alone. */
    int compareNumbers(VersionNumber other, int count) {
        for (int i = 0; i < count; i++) {
            int order = Long.compare(number(i), other.number(i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    int compareNumbers(VersionNumber other) {
        return compareNumbers(other, Math.max(numbers.size(), other.numbers.size()));
    }

    @Override
    public int compareTo(VersionNumber other) {
        int order = compareNumbers(other);
        if (order != 0 || isRelease() || other.isRelease()) {
            return order != 0 ? order : Boolean.compare(isRelease(), other.isRelease());
        }
        for (int i = 0; order == 0 && i < Math.min(prerelease.size(), other.prerelease.size()); i++) {
            order = comparePart(prerelease.get(i), other.prerelease.get(i));
        }
        return order != 0 ? order : Integer.compare(prerelease.size(), other.prerelease.size());
    }

    private long number(int position) {
        return position < numbers.size() ? numbers.get(position) : 0;
    }

    private static int comparePart(String left, String right) {
        boolean leftNumeric = NUMERIC.matcher(left).matches();
        boolean rightNumeric = NUMERIC.matcher(right).matches();
        if (leftNumeric != rightNumeric) {
            return leftNumeric ? -1 : 1;
        }
        return leftNumeric ? new BigInteger(left).compareTo(new BigInteger(right)) : left.compareTo(right);
    }
}
