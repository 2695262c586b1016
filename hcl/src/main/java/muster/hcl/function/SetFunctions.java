package muster.hcl.function;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import muster.hcl.value.Sequence;
import muster.hcl.value.Sizes;
import muster.hcl.value.Value;
import muster.hcl.value.ValueOrder;

final class SetFunctions {
    private SetFunctions() {}

    static List<Builtin> all() {
        return List.of(
                Builtin.atLeast("setunion", 1, arguments -> combine(arguments, Set::addAll)),
                Builtin.atLeast("setintersection", 1, arguments -> combine(arguments, Set::retainAll)),
                Builtin.atLeast("setproduct", 2, SetFunctions::product));
    }

    private static Value combine(Arguments arguments, BiConsumer<Set<Value>, Set<Value>> operation) {
        List<Value> lists = arguments.unify(arguments.from(0, i -> Sequence.list(arguments.unify(arguments.list(i)))));
        Set<Value> result = setOf(lists.get(0));
        lists.stream().skip(1).forEach(list -> operation.accept(result, setOf(list)));
        return Sequence.of(Sequence.Kind.SET, result);
    }

    private static Set<Value> setOf(Value list) {
        Set<Value> set = new TreeSet<>(ValueOrder.INSTANCE);
        set.addAll(list.asList());
        return set;
    }

    /** Every way to pick one element from each list. It is a set if any of them is. */
    private static Value product(Arguments arguments) {
        List<List<Value>> factors = arguments.from(0, i -> arguments.unify(arguments.list(i)));
        long count = factors.stream().anyMatch(List::isEmpty) ? 0 : 1;
        for (List<Value> factor : factors) {
            count = Sizes.checked(count * factor.size());
        }
        arguments.budget().spendOnText(Sizes.checked(count * (factors.size() + 1) * Value.BASE_WEIGHT));
        List<Value> combinations = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            Deque<Value> picked = new ArrayDeque<>();
            int rest = number;
            for (int i = factors.size() - 1; i >= 0; i--) {
                picked.addFirst(factors.get(i).get(rest % factors.get(i).size()));
                rest /= factors.get(i).size();
            }
            combinations.add(Sequence.tuple(picked));
        }
        Sequence list = Sequence.list(combinations);
        boolean set = arguments.values().stream()
                .anyMatch(value -> value instanceof Sequence sequence && sequence.kind() == Sequence.Kind.SET);
        return set ? Sequence.of(Sequence.Kind.SET, list.asList()) : list;
    }
}
