package muster.hcl.source;

import muster.protocol.text.Spelling;
import org.jspecify.annotations.Nullable;

/** What is wrong, where, and what would probably put it right. Problem and cure are whole sentences. */
public record Diagnostic(
        SourceRange range, String problem, @Nullable String cure) {
    private static final int CONTEXT = 80;

    /** A cure that offers the nearest known name, or null if none is near. */
    public static @Nullable String didYouMean(String name, Iterable<String> known) {
        return Spelling.nearest(name, known)
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElse(null);
    }

    /** Quotes a user's text for a message, shortened if it is long. */
    public static String quote(String text) {
        return '"' + printable(text.length() > CONTEXT ? text.substring(0, CONTEXT) + "..." : text) + '"';
    }

    /** {@code file:line:column: problem cure}, on one line. */
    public String summary() {
        return range + ": " + problem + (cure == null ? "" : " " + cure);
    }

    /** The summary, then the offending line with the offending text underlined. */
    public String render() {
        String text = range.source().text();
        int newline = text.indexOf('\n', range.start());
        int from = Math.max(range.lineStart(), range.start() - CONTEXT);
        int to = Math.min(newline < 0 ? text.length() : newline, range.start() + CONTEXT);
        String before = printable(text.substring(from, range.start())).stripLeading();
        String rest = printable(text.substring(range.start(), to).stripTrailing());
        if (before.isEmpty() && rest.isEmpty()) {
            return summary();
        }
        int marked = Math.max(1, Math.min(range.end() - range.start(), rest.length()));
        String margin = " ".repeat(before.codePointCount(0, before.length()));
        return summary() + "\n    " + before + rest + "\n    " + margin + "^".repeat(marked);
    }

    /** Control characters would break the layout, or drive the reader's terminal. */
    private static String printable(String text) {
        StringBuilder out = new StringBuilder(text.length());
        text.chars().forEach(c -> out.append(Character.isISOControl(c) ? ' ' : (char) c));
        return out.toString();
    }
}
