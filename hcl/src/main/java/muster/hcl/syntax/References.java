package muster.hcl.syntax;

import java.util.Optional;
import muster.hcl.source.Limits;

/** Recognizes references: a name followed only by attributes and constant indexes. */
public final class References {
    private References() {}

    /** The name that the expression starts from, if it is a reference. */
    public static Optional<Expression.Name> root(Expression expression) {
        Expression step = expression;
        for (int depth = 0; depth < Limits.NESTING; depth++) {
            if (step instanceof Expression.Access access) {
                step = access.target();
            } else if (step instanceof Expression.Index index && index.key() instanceof Expression.Literal) {
                step = index.target();
            } else {
                break;
            }
        }
        return step instanceof Expression.Name name ? Optional.of(name) : Optional.empty();
    }
}
