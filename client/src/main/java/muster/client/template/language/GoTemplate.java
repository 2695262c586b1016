package muster.client.template.language;

import java.util.List;
import java.util.Map;

/** A parsed template in the language of Go's {@code text/template}. It is immutable, and does no I/O of its own. */
public final class GoTemplate {
    public static final int MOST_SOURCE_CHARACTERS = 4 << 20;

    private final List<Statement> body;
    private final Map<String, List<Statement>> definitions;
    private final Map<String, Integer> calls;

    GoTemplate(List<Statement> body, Map<String, List<Statement>> definitions, Map<String, Integer> calls) {
        this.body = body;
        this.definitions = definitions;
        this.calls = calls;
    }

    /** Throws a {@link TemplateException} at the first mistake. Functions are looked up later. */
    public static GoTemplate parse(String source, Delimiters delimiters) {
        if (source.length() > MOST_SOURCE_CHARACTERS) {
            throw new TemplateException(
                    1, "the template is longer than %d MiB".formatted(MOST_SOURCE_CHARACTERS >> 20));
        }
        return Parser.parse(Lexer.tokens(source, delimiters));
    }

    /**
     * Throws a {@link TemplateException} if a function is unknown, even in a branch that is not taken, if an action fails,
     * or if the budget is used up.
     *
     * @param strict whether {@code .key} fails on a map that lacks the key
     */
    public String render(Object data, Library functions, boolean strict, Budget budget) {
        Execution execution = new Execution(definitions, functions, strict, budget);
        calls.forEach(execution::requireFunction);
        return execution.render(body, data);
    }
}
