package muster.hcl.function;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import muster.hcl.value.Budget;
import muster.hcl.value.Conversion;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** The values that a function is called with, and what it may draw on. */
public record Arguments(List<Value> values, Budget budget, Optional<FileAccess> files) {
    int count() {
        return values.size();
    }

    Value get(int index) {
        return values.get(index);
    }

    String string(int index) {
        return as(index, Value::asString);
    }

    BigDecimal number(int index) {
        return as(index, Value::asNumber);
    }

    int integer(int index) {
        return as(index, Value::asInt);
    }

    int natural(int index) {
        return as(index, value -> {
            if (value.asInt() < 0) {
                throw value.unsuitable("a number that is not negative");
            }
            return value.asInt();
        });
    }

    List<Value> list(int index) {
        return as(index, Value::asList);
    }

    List<String> strings(int index) {
        return as(index, value -> value.asList().stream().map(Value::asString).toList());
    }

    SortedMap<String, Value> map(int index) {
        return as(index, Value::asMap);
    }

    /** Every argument from {@code first} on, each read by its index. */
    <T> List<T> from(int first, IntFunction<T> reader) {
        return IntStream.range(first, count()).mapToObj(reader).toList();
    }

    List<Value> unify(Collection<Value> items) {
        return Conversion.unify(items, budget);
    }

    <T> T as(int index, Function<Value, T> conversion) {
        try {
            return conversion.apply(values.get(index));
        } catch (ValueException e) {
            throw e.within("Argument " + (index + 1) + ":");
        }
    }
}
