package muster.hcl.syntax;

import java.util.function.UnaryOperator;
import muster.hcl.source.SourceRange;

/** A template before its directives are paired up. */
sealed interface TemplatePiece {
    SourceRange range();

    /** Literal text. In a heredoc a piece ends with its line, which is as far as a strip marker reaches. */
    record Text(String text, SourceRange range) implements TemplatePiece {
        Text map(UnaryOperator<String> change) {
            return new Text(change.apply(text), range);
        }
    }

    record Interpolation(Expression expression, SourceRange range) implements TemplatePiece {}

    record If(Expression condition, SourceRange range) implements TemplatePiece {}

    record For(Expression.Loop loop, SourceRange range) implements TemplatePiece {}

    /** {@code else}, {@code endif} or {@code endfor}. */
    record Closer(String keyword, SourceRange range) implements TemplatePiece {}
}
