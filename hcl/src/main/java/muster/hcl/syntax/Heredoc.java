package muster.hcl.syntax;

import java.util.OptionalInt;
import muster.hcl.source.SourceRange;

/** The opening of a heredoc, and the rules for its last line and its margin. */
record Heredoc(String marker, boolean indented, SourceRange range) {
    /** Takes {@code <<MARKER} and its line end. */
    static Heredoc open(Cursor in) {
        int start = in.position();
        in.take("<<");
        boolean indented = in.take("-");
        String marker = in.name();
        SourceRange range = in.since(start);
        while (in.peek() == ' ' || in.peek() == '\t') {
            in.take();
        }
        if (marker.isEmpty() || !(in.take("\n") || in.take("\r\n"))) {
            throw range.error(
                    "A heredoc opens with a bare name that ends its line.",
                    "Write <<EOT or <<-EOT, with no quotes and nothing after it.");
        }
        return new Heredoc(marker, indented, range);
    }

    /** At the start of a line: takes it, but not its line end, if it holds just the marker. */
    boolean closes(Cursor in) {
        if (in.peek() == Cursor.END) {
            throw range.error("This heredoc is never closed.", "End it with " + marker + " on a line of its own.");
        }
        int end = in.lineEnd();
        boolean last = in.range(in.position(), end).text().strip().equals(marker);
        if (last) {
            in.moveTo(end);
        }
        return last;
    }

    /** The spaces and tabs that a line starts with. A blank line has no say in the margin. */
    static OptionalInt indentOf(String line) {
        String rest = line.stripLeading();
        return rest.isEmpty() && line.endsWith("\n")
                ? OptionalInt.empty()
                : OptionalInt.of(line.length() - rest.length());
    }

    static String withoutMargin(String line, int margin) {
        return indentOf(line).isPresent() ? line.substring(margin) : line;
    }
}
