package muster.client.template.language;

import muster.client.template.value.Quoting;

/**
 * A piece of a template's source.
 *
 * @param spaced whether white space comes before it, which tells {@code .a.b} from {@code .a .b}
 */
record Token(Kind kind, String text, int line, boolean spaced) {
    enum Kind {
        TEXT,
        OPEN,
        CLOSE,
        WORD,
        FIELD,
        VARIABLE,
        NUMBER,
        QUOTED,
        SIGN,
        END
    }

    boolean is(String sign) {
        return kind == Kind.SIGN && text.equals(sign);
    }

    boolean isWord(String word) {
        return kind == Kind.WORD && text.equals(word);
    }

    TemplateException unexpected(String where) {
        String shown = text.length() > 40 ? text.substring(0, 40) + "..." : text;
        return new TemplateException(
                line,
                "unexpected %s %s".formatted(kind == Kind.END ? "end of the template" : Quoting.quote(shown), where));
    }
}
