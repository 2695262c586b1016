package muster.hcl.eval;

import muster.hcl.source.Diagnostic;
import muster.hcl.source.Limits;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Expression;
import muster.hcl.syntax.References;
import muster.hcl.value.Elements;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Attributes and indexes, and the references that are left for later. */
final class Traversals {
    private Traversals() {}

    static Value step(Expression target, Value key, Scope scope) {
        Namespace namespace = scope.namespace(target);
        if (namespace != null) {
            return namespace.get(scope.budget().spendOn(key).asString());
        }
        if (isDeferred(target, scope)) {
            throw new ValueException(
                    Diagnostic.quote(target.range().text())
                            + " is known only at run time, so its key cannot be computed.",
                    "Build the reference as text, as in \"$${meta.${var.key}}\".");
        }
        return Elements.at(Evaluator.evaluate(target, scope), key, scope.budget());
    }

    /** Whether this is a reference such as {@code attr.kernel.name}, which only a node or a task can resolve. */
    static boolean isDeferred(Expression expression, Scope scope) {
        return scope.environment().unknowns() == Environment.Unknowns.DEFERRED
                && References.root(expression)
                        .filter(root -> !scope.defines(root.name()))
                        .isPresent();
    }

    /** The reference as an interpolation, with the spaces that it had if it was written as one. */
    static Value deferredText(Expression reference) {
        SourceRange range = reference.range();
        String source = range.source().text();
        int start = range.start();
        int end = range.end();
        int padding = 0;
        while (start > 0 && source.charAt(start - 1) == ' ' && padding++ < Limits.NESTING) {
            start--;
        }
        while (end < source.length() && source.charAt(end) == ' ' && padding++ < Limits.NESTING) {
            end++;
        }
        boolean interpolated = source.startsWith("${", start - 2) && source.startsWith("}", end);
        return Value.of("${" + (interpolated ? source.substring(start, end) : range.text()) + "}");
    }
}
