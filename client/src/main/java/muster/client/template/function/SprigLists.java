package muster.client.template.function;

import static muster.client.template.value.Function.ANY;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import muster.client.template.language.Library;
import muster.client.template.value.Function;
import muster.client.template.value.Nil;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** Sprig's list functions. None changes the list that it is given. */
final class SprigLists {
    private SprigLists() {}

    static void addTo(Library library) {
        Function append = Function.of(2, call -> joined(List.of(call.list(0), call.from(1))));
        library.add("sprig_list", 0, ANY, call -> List.copyOf(call.all()));
        library.add("sprig_tuple", 0, ANY, call -> List.copyOf(call.all()));
        library.add("sprig_append", append);
        library.add("sprig_push", append);
        library.add("sprig_prepend", 2, call -> joined(List.of(call.from(1), call.list(0))));
        library.add(
                "sprig_concat",
                0,
                ANY,
                call -> joined(
                        IntStream.range(0, call.count()).mapToObj(call::list).toList()));
        library.add(
                "sprig_first",
                1,
                call -> call.list(0).isEmpty() ? Nil.NIL : call.list(0).get(0));
        library.add(
                "sprig_last",
                1,
                call -> call.list(0).isEmpty()
                        ? Nil.NIL
                        : call.list(0).get(call.list(0).size() - 1));
        library.add("sprig_rest", 1, call -> call.list(0).stream().skip(1).toList());
        library.add(
                "sprig_initial",
                1,
                call -> call.list(0).stream()
                        .limit(Math.max(0, call.list(0).size() - 1))
                        .toList());
        library.add("sprig_reverse", 1, call -> {
            List<Object> reversed = new ArrayList<>(call.list(0));
            Collections.reverse(reversed);
            return reversed;
        });
        library.add(
                "sprig_uniq",
                1,
                call -> Values.walkable(call.list(0)).stream().distinct().toList());
        library.add(
                "sprig_compact",
                1,
                call -> call.list(0).stream()
                        .filter(each -> !SprigLogic.isEmpty(each))
                        .toList());
        library.add("sprig_has", 2, call -> CollectionFunctions.holds(call.list(1), call.get(0)));
        library.add(
                "sprig_without",
                1,
                ANY,
                call -> call.list(0).stream()
                        .filter(each -> !CollectionFunctions.holds(call.from(1), each))
                        .toList());
        library.add("sprig_slice", 1, 3, call -> {
            List<Object> list = call.list(0);
            int from = call.count() > 1 ? call.small(1) : 0;
            int to = call.count() > 2 ? call.small(2) : list.size();
            if (!list.isEmpty() && (from < 0 || from > to || to > list.size())) {
                throw new ValueException(
                        "index out of range: %d to %d, with length %d".formatted(from, to, list.size()));
            }
            return list.isEmpty() ? List.of() : List.copyOf(list.subList(from, to));
        });
        library.add("sprig_chunk", 2, call -> chunks(call.list(1), call.small(0)));
    }

    private static List<Object> joined(List<List<Object>> lists) {
        Values.checkCount(lists.stream().mapToLong(List::size).sum());
        return lists.stream().flatMap(List::stream).toList();
    }

    private static List<Object> chunks(List<Object> list, int size) {
        if (size < 1) {
            throw new ValueException("the size must be at least 1");
        }
        List<Object> chunks = new ArrayList<>();
        for (long from = 0; from < list.size(); from += size) {
            chunks.add(List.copyOf(list.subList((int) from, (int) Math.min(list.size(), from + size))));
        }
        return chunks;
    }
}
