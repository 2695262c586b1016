package muster.hcl.value;

import java.util.Collection;
import muster.hcl.source.Limits;

/** Keeps values within their limits, so that code which walks one needs no guard of its own. */
public final class Sizes {
    private Sizes() {}

    /** Returns a weight that a value may have. Call it before building anything that could be large. */
    public static long checked(long weight) {
        if (weight > Limits.VALUE_WEIGHT) {
            throw new ValueException(
                    "The value is larger than the limit of %d MiB.".formatted(Limits.VALUE_WEIGHT >> 20));
        }
        return weight;
    }

    /** Returns a number of levels that a value may have. */
    public static int checkedDepth(int depth) {
        if (depth > Limits.NESTING) {
            throw new ValueException("The value is nested deeper than the limit of " + Limits.NESTING + " levels.");
        }
        return depth;
    }

    static long weightOf(Collection<Value> items) {
        long weight = Value.BASE_WEIGHT;
        for (Value item : items) {
            weight += item.weight();
        }
        return checked(weight);
    }

    static int depthAround(Collection<Value> items) {
        int deepest = 0;
        for (Value item : items) {
            deepest = Math.max(deepest, item.depth());
        }
        return checkedDepth(deepest + 1);
    }
}
