package muster.hcl.value;

import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A total order of values: the order in which Nomad lists a set, which decides that of generated blocks. */
public enum ValueOrder implements Comparator<Value> {
    INSTANCE,
    /** Inside an element that is itself a collection, numbers go by their text, and the longer of two comes first. */
    NESTED;

    private static final List<Class<? extends Value>> RANKS = List.of(
            Value.Bool.class, Value.Num.class, Value.Str.class, Sequence.class, Mapping.class, Value.Null.class);

    @Override
    public int compare(Value a, Value b) {
        if (a.getClass() != b.getClass()) {
            return Integer.compare(RANKS.indexOf(a.getClass()), RANKS.indexOf(b.getClass()));
        } else if (a instanceof Value.Num) {
            return this == NESTED
                    ? (a.asString() + ";").compareTo(b.asString() + ";")
                    : a.asNumber().compareTo(b.asNumber());
        } else if (a instanceof Sequence) {
            return inTurn(a.asList(), b.asList(), NESTED);
        } else if (a instanceof Mapping) {
            return inTurn(
                    a.asMap().entrySet(),
                    b.asMap().entrySet(),
                    Map.Entry.<String, Value>comparingByKey(Graphemes.ORDER)
                            .thenComparing(Map.Entry::getValue, NESTED));
        }
        return a.isNull() ? 0 : Graphemes.ORDER.compare(a.asString(), b.asString());
    }

    private static <T> int inTurn(Collection<T> a, Collection<T> b, Comparator<T> comparator) {
        Iterator<T> left = a.iterator();
        Iterator<T> right = b.iterator();
        while (left.hasNext() && right.hasNext()) {
            int order = comparator.compare(left.next(), right.next());
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(b.size(), a.size());
    }
}
