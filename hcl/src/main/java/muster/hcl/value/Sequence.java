package muster.hcl.value;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A tuple, a list or a set. A set's items are distinct and sorted. */
public final class Sequence implements Value {
    public enum Kind {
        TUPLE,
        LIST,
        SET
    }

    private final Kind kind;
    private final List<Value> items;
    private final long weight;
    private final int depth;

    private Sequence(Kind kind, List<Value> items) {
        this.kind = kind;
        this.items = items;
        this.weight = Sizes.weightOf(items);
        this.depth = Sizes.depthAround(items);
    }

    public static Sequence of(Kind kind, Collection<? extends Value> items) {
        if (kind != Kind.SET) {
            return new Sequence(kind, List.copyOf(items));
        }
        SortedSet<Value> distinct = new TreeSet<>(ValueOrder.INSTANCE);
        distinct.addAll(items);
        return new Sequence(kind, List.copyOf(distinct));
    }

    public static Sequence tuple(Collection<? extends Value> items) {
        return of(Kind.TUPLE, items);
    }

    public static Sequence list(Collection<? extends Value> items) {
        return of(Kind.LIST, items);
    }

    public static Sequence ofStrings(Collection<String> items) {
        return list(items.stream().map(Value::of).toList());
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public List<Value> asList() {
        return items;
    }

    @Override
    public String describe() {
        return kind == Kind.SET ? "a set" : "a list";
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public int depth() {
        return depth;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sequence that && kind == that.kind && items.equals(that.items);
    }

    @Override
    public int hashCode() {
        return items.hashCode();
    }

    @Override
    public String toString() {
        return kind + items.toString();
    }
}
