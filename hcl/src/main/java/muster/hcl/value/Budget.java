package muster.hcl.value;

import java.util.Collection;
import java.util.function.Supplier;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Limits;
import org.jspecify.annotations.Nullable;

/** The work that evaluating one file may still do. Once a limit is hit, every later step fails too. */
public final class Budget {
    private long steps = Limits.STEPS;
    private int depth;
    private int catching;
    private @Nullable ValueException exceeded;

    public void spend(long cost) {
        steps -= Math.min(cost, Limits.STEPS + 1);
        if (steps < 0 && exceeded == null) {
            exceeded = new ValueException(
                    "Evaluating the file takes more than the limit of " + Limits.STEPS + " steps.",
                    "Use smaller collections, or fewer nested loops.");
        }
        check();
    }

    /** Fails if a limit has been hit. */
    public void check() {
        if (exceeded != null) {
            throw exceeded;
        }
    }

    /** Pays for reading or making the whole of a value. */
    public <V extends Value> V spendOn(V value) {
        spendOnText(value.weight());
        return value;
    }

    public void spendOnText(long length) {
        spend(length / Value.BASE_WEIGHT);
    }

    /** Pays for the search for a mistyped name, unless the error will be caught and nobody would read the hint. */
    public @Nullable String didYouMean(String name, Collection<String> known) {
        if (catching > 0) {
            return null;
        }
        spend((long) known.size() * Math.min(name.length(), 128));
        return Diagnostic.didYouMean(name, known);
    }

    /** Runs work whose errors the caller catches. */
    public <T> T catching(Supplier<T> work) {
        catching++;
        try {
            return work.get();
        } finally {
            catching--;
        }
    }

    /** Goes one level into an expression. Every call is paired with {@link #leave}, even if it throws. */
    public void enter() {
        if (++depth > Limits.EXPRESSION_DEPTH && exceeded == null) {
            exceeded = new ValueException(
                    "The expression is deeper than the limit of " + Limits.EXPRESSION_DEPTH + " levels.",
                    "Split it into locals, and define each before its use.");
        }
        spend(1);
    }

    public void leave() {
        depth--;
    }
}
