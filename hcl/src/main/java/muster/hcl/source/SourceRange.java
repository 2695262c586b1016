package muster.hcl.source;

import org.jspecify.annotations.Nullable;

/** The characters of a source from {@code start} up to {@code end}. Lines and columns count from 1. */
public record SourceRange(Source source, int start, int end) {
    public String file() {
        return source.name();
    }

    public int line() {
        String all = source.text();
        int line = 1;
        for (int at = all.indexOf('\n'); at >= 0 && at < start; at = all.indexOf('\n', at + 1)) {
            line++;
        }
        return line;
    }

    public int column() {
        return source.text().codePointCount(lineStart(), start) + 1;
    }

    public String text() {
        return source.text().substring(start, end);
    }

    /** From the start of this range to the end of a later one. */
    public SourceRange through(SourceRange last) {
        return new SourceRange(source, start, last.end);
    }

    public HclException error(String problem) {
        return new HclException(new Diagnostic(this, problem, null));
    }

    public HclException error(String problem, @Nullable String cure) {
        return new HclException(new Diagnostic(this, problem, cure));
    }

    int lineStart() {
        return source.text().lastIndexOf('\n', start - 1) + 1;
    }

    @Override
    public String toString() {
        return file() + ":" + line() + ":" + column();
    }
}
