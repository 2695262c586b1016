package muster.client.template.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Go's formatted printing. A mistake in a format is written into the result, as in {@code %!d(MISSING)}. */
public final class Printf {
    private static final int MOST_WIDTH = 10_000;
    private static final Pattern DIRECTIVE = Pattern.compile(
            "%(?<flags>[-+# 0]*+)(?:\\[(?<widthAt>\\d{1,9})])?(?<width>\\*|\\d*+)"
                    + "(?:\\.(?:\\[(?<precisionAt>\\d{1,9})])?(?<precision>\\*|\\d*+))?"
                    + "(?:\\[(?<at>\\d{1,9})])?(?<verb>.?)",
            Pattern.DOTALL);

    private final List<Object> arguments;
    private final StringBuilder out = new StringBuilder();
    private int next;
    private boolean reordered;
    private boolean badIndex;

    private Printf(List<Object> arguments) {
        this.arguments = arguments;
    }

    public static String format(String format, List<Object> arguments) {
        return new Printf(arguments).run(format);
    }

    /** Joins the values, with a space between two of which neither is a string. */
    public static String print(List<Object> values) {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < values.size(); at++) {
            if (at > 0 && !(values.get(at) instanceof String) && !(values.get(at - 1) instanceof String)) {
                out.append(' ');
            }
            Values.checkLength(out.append(Values.text(values.get(at))).length());
        }
        return out.toString();
    }

    public static String join(String separator, Collection<?> values) {
        List<String> texts = new ArrayList<>();
        long length = 0;
        for (Object value : values) {
            String text = Values.text(value);
            length += text.length() + separator.length();
            Values.checkLength(length);
            texts.add(text);
        }
        return String.join(separator, texts);
    }

    private String run(String format) {
        Matcher directive = DIRECTIVE.matcher(format);
        int done = 0;
        while (directive.find()) {
            out.append(format, done, directive.start());
            done = directive.end();
            apply(directive);
            Values.checkLength(out.length());
        }
        out.append(format, done, format.length());
        if (!reordered && next < arguments.size()) {
            List<Object> extra = Values.walkable(arguments.subList(next, arguments.size()));
            out.append("%!(EXTRA ")
                    .append(join(", ", extra.stream().map(Verb::described).toList()))
                    .append(')');
        }
        return out.toString();
    }

    private void apply(Matcher directive) {
        badIndex = false;
        moveTo(directive.group("widthAt"));
        int width = size(directive.group("width"), "WIDTH", 0);
        moveTo(directive.group("precisionAt"));
        String decimals = directive.group("precision");
        int precision = decimals == null ? -1 : size(decimals, "PREC", -1);
        moveTo(directive.group("at"));
        String verb = directive.group("verb");
        if (verb.isEmpty()) {
            out.append("%!(NOVERB)");
        } else if (verb.equals("%")) {
            out.append('%');
        } else if (badIndex || next >= arguments.size()) {
            out.append("%!").append(verb).append(badIndex ? "(BADINDEX)" : "(MISSING)");
        } else {
            String flags = directive.group("flags") + (width < 0 ? "-" : "");
            out.append(new Verb(verb.charAt(0), flags, Math.abs(width), precision).format(arguments.get(next++)));
        }
    }

    private void moveTo(@Nullable String index) {
        if (index != null) {
            int position = Integer.parseInt(index) - 1;
            reordered = true;
            badIndex |= position < 0 || position >= arguments.size();
            next = badIndex ? next : position;
        }
    }

    private int size(String written, String what, int fallback) {
        Object size;
        if (written.equals("*")) {
            size = next < arguments.size() ? arguments.get(next++) : Nil.NIL;
        } else {
            size = written.length() > 9 ? Nil.NIL : Long.valueOf("0" + written);
        }
        if (size instanceof Long number && number >= -MOST_WIDTH && number <= MOST_WIDTH) {
            return number.intValue();
        }
        out.append("%!(BAD").append(what).append(')');
        return fallback;
    }
}
