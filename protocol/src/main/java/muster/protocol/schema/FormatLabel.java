package muster.protocol.schema;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The words and number with which stored text names its format, such as {@code muster-key 1}.
 *
 * @param version the one that this release writes, and the newest that it reads
 */
public record FormatLabel(String name, int version) {
    private static final Pattern LABEL = Pattern.compile("(\\S+) (\\d{1,18})\\b");

    /** Throws {@link NewerFormatException}, which speaks of {@code what}, if the text begins with a later label. */
    public void refuseNewer(String what, String text) {
        Matcher label = LABEL.matcher(text);
        if (label.lookingAt() && label.group(1).equals(name) && Long.parseLong(label.group(2)) > version) {
            throw NewerFormatException.ofFormat(what, Long.parseLong(label.group(2)), version);
        }
    }

    @Override
    public String toString() {
        return name + " " + version;
    }
}
