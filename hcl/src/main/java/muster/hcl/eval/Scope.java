package muster.hcl.eval;

import java.util.List;
import java.util.function.Function;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;
import muster.hcl.value.Budget;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The names that expressions can see at one place in a file. All the scopes of a file draw on one budget, so they
 * belong to one thread. Mistakes are thrown as {@link HclException}.
 */
public final class Scope {
    private final Environment environment;
    private final PMap<String, Value> bound;

    Scope(Environment environment) {
        this(environment, HashTreePMap.empty());
    }

    private Scope(Environment environment, PMap<String, Value> bound) {
        this.environment = environment;
        this.bound = bound;
    }

    /** A scope with no variables and no access to files. */
    public static Scope constants() {
        return new Scope(Environment.ofConstants(new Budget()));
    }

    public Value evaluate(Expression expression) {
        return evaluate(expression, value -> value);
    }

    /** Evaluates, then applies a conversion whose {@link ValueException} is located at the expression. */
    public <T> T evaluate(Expression expression, Function<Value, T> conversion) {
        return Evaluator.evaluate(expression, this, value -> conversion.apply(budget().spendOn(value)));
    }

    /** The blocks of a body in order, with each {@code dynamic} block replaced by those it generates. */
    public List<ScopedBlock> blocks(Body body) {
        return DynamicBlocks.expand(body, this);
    }

    Scope with(String name, Value value) {
        return new Scope(environment, bound.plus(name, value));
    }

    Environment environment() {
        return environment;
    }

    Budget budget() {
        return environment.budget();
    }

    boolean defines(String name) {
        return bound.containsKey(name) || environment.namespaces().containsKey(name);
    }

    /** The namespace that an expression names, unless a loop has taken that name. */
    @Nullable
    Namespace namespace(Expression expression) {
        return expression instanceof Expression.Name name && !bound.containsKey(name.name())
                ? environment.namespaces().get(name.name())
                : null;
    }

    Value lookUp(Expression.Name name) {
        Value value = bound.get(name.name());
        if (value != null) {
            return value;
        }
        Namespace namespace = namespace(name);
        if (namespace == null) {
            throw new ValueException(
                    "The name " + Diagnostic.quote(name.name()) + " has no value here.",
                    "Put text in double quotes, and write \"$${\" for a literal \"${\".");
        }
        return namespace.asObject();
    }
}
