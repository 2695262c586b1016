package muster.hcl.syntax;

import muster.hcl.source.Source;

/** Parses source text. Every method throws {@link HclException} at the first mistake. */
public final class Hcl {
    private Hcl() {}

    /** A file in the native syntax of HCL2. */
    public static Body parse(Source source) {
        return new BodyParser(new Cursor(source)).file();
    }

    /** One expression, with nothing after it. */
    public static Expression parseExpression(Source source) {
        Cursor in = new Cursor(source);
        Expression expression = in.acrossLines(new ExpressionParser(in)::expression);
        in.expectEnd();
        return expression;
    }

    /** Agent configuration: JSON, or the older HCL1. Both hold only constants, and may repeat an attribute. */
    public static Body parseConfig(Source source) {
        return isJson(source)
                ? BlockForms.body(new JsonParser(new Cursor(source), true).document())
                : new ConfigParser(new Cursor(source)).file();
    }

    /** Any JSON document, strictly, as an expression of literals, tuples and objects. */
    public static Expression parseJson(Source source) {
        return new JsonParser(new Cursor(source), false).document();
    }

    /** No file in the native syntax starts with a brace. */
    public static boolean isJson(Source source) {
        Cursor in = new Cursor(source);
        in.skipLines();
        return in.at("{");
    }
}
