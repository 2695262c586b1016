package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.TemplatePiece.Closer;
import muster.hcl.syntax.TemplatePiece.Text;
import muster.hcl.value.Value;

/** Pairs up the directives of a template and makes it an expression. */
final class TemplateBuilder {
    private final Cursor in;
    private final List<TemplatePiece> pieces;
    private int next;

    TemplateBuilder(Cursor in, List<TemplatePiece> pieces) {
        this.in = in;
        this.pieces = pieces;
    }

    Expression build(SourceRange range) {
        if (pieces.size() == 1 && pieces.get(0) instanceof TemplatePiece.Interpolation only) {
            // A lone interpolation keeps its type: "${[1]}" is a list.
            return new Expression.Parentheses(only.expression(), range);
        }
        Expression template = upToCloser(range);
        if (next < pieces.size() && pieces.get(next) instanceof Closer stray) {
            throw stray.range().error("This " + stray.keyword() + " has no directive to belong to.");
        }
        return template;
    }

    private Expression upToCloser(SourceRange range) {
        List<Expression> parts = new ArrayList<>();
        while (next < pieces.size() && !(pieces.get(next) instanceof Closer)) {
            parts.add(part(range));
        }
        if (parts.isEmpty()) {
            return Cursor.string("", range);
        }
        return parts.size() == 1 && parts.get(0) instanceof Expression.Literal only && only.value() instanceof Value.Str
                ? only
                : new Expression.Template(List.copyOf(parts), range);
    }

    private Expression part(SourceRange whole) {
        TemplatePiece piece = pieces.get(next);
        if (piece instanceof TemplatePiece.Interpolation interpolation) {
            next++;
            return interpolation.expression();
        } else if (piece instanceof TemplatePiece.If opening) {
            next++;
            return in.nested(() -> conditional(opening));
        } else if (piece instanceof TemplatePiece.For opening) {
            next++;
            Expression body = in.nested(() -> upToCloser(opening.range()));
            close("endfor", opening);
            return new Expression.Repeat(opening.loop(), body, opening.range());
        }
        StringBuilder joined = new StringBuilder();
        while (next < pieces.size() && pieces.get(next) instanceof Text text) {
            joined.append(text.text());
            next++;
        }
        return Cursor.string(joined.toString(), whole);
    }

    private Expression conditional(TemplatePiece.If opening) {
        Expression then = upToCloser(opening.range());
        Expression otherwise = takes("else") ? upToCloser(opening.range()) : Cursor.string("", opening.range());
        close("endif", opening);
        return new Expression.Conditional(opening.condition(), then, otherwise, opening.range());
    }

    private boolean takes(String keyword) {
        boolean found = next < pieces.size()
                && pieces.get(next) instanceof Closer closer
                && closer.keyword().equals(keyword);
        if (found) {
            next++;
        }
        return found;
    }

    private void close(String keyword, TemplatePiece opening) {
        if (!takes(keyword)) {
            throw opening.range().error("This directive is never closed.", "End it with %{ " + keyword + " }.");
        }
    }
}
