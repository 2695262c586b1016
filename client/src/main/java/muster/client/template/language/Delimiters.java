package muster.client.template.language;

/** What opens and closes an action. An empty one means the usual. */
public record Delimiters(String left, String right) {
    public static final Delimiters USUAL = new Delimiters("", "");

    public Delimiters {
        left = left.isEmpty() ? "{{" : left;
        right = right.isEmpty() ? "}}" : right;
    }
}
