package muster.client.template.language;

/** A template cannot be parsed or rendered. The message starts with the line. */
public final class TemplateException extends RuntimeException {
    private final int line;

    TemplateException(int line, String problem) {
        super("line " + line + ": " + problem);
        this.line = line;
    }

    public int line() {
        return line;
    }
}
