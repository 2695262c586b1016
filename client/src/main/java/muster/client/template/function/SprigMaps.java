package muster.client.template.function;

import static muster.client.template.value.Function.ANY;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Values;

/** Sprig's map functions. {@code set}, {@code unset} and the merges change the map that they are given. */
final class SprigMaps {
    private SprigMaps() {}

    static void addTo(Library library) {
        library.add("sprig_dict", 0, ANY, call -> {
            Dict dict = new Dict();
            for (int at = 0; at < call.count(); at += 2) {
                dict.put(Values.text(call.get(at)), at + 1 < call.count() ? call.get(at + 1) : "");
            }
            return dict;
        });
        library.add("sprig_get", 2, call -> call.dict(0).entries().getOrDefault(call.text(1), ""));
        library.add("sprig_hasKey", 2, call -> call.dict(0).has(call.text(1)));
        library.add("sprig_set", 3, call -> call.dict(0).put(call.text(1), call.get(2)));
        library.add("sprig_unset", 2, call -> {
            call.dict(0).entries().remove(call.text(1));
            return call.dict(0);
        });
        library.add(
                "sprig_keys",
                0,
                ANY,
                call -> dicts(call, 0)
                        .flatMap(dict -> dict.entries().keySet().stream())
                        .limit(Values.MOST_ELEMENTS + 1L)
                        .toList());
        library.add(
                "sprig_values", 1, call -> List.copyOf(call.dict(0).entries().values()));
        library.add(
                "sprig_pluck",
                1,
                ANY,
                call -> dicts(call, 1)
                        .filter(dict -> dict.has(call.text(0)))
                        .map(dict -> dict.get(call.text(0)))
                        .toList());
        library.add("sprig_pick", 1, ANY, call -> narrowed(call, true));
        library.add("sprig_omit", 1, ANY, call -> narrowed(call, false));
        library.add("sprig_dig", 3, ANY, SprigMaps::dig);
        library.add("sprig_merge", 1, ANY, call -> merge(call, false));
        library.add("sprig_mergeOverwrite", 1, ANY, call -> merge(call, true));
        library.add("sprig_deepCopy", 1, call -> copy(Values.walkable(call.get(0))));
    }

    private static Stream<Dict> dicts(Arguments call, int from) {
        return IntStream.range(from, call.count()).mapToObj(call::dict);
    }

    private static Dict narrowed(Arguments call, boolean keepNamed) {
        Set<String> named =
                IntStream.range(1, call.count()).mapToObj(call::text).collect(Collectors.toSet());
        Dict dict = Dict.of(call.dict(0).entries());
        dict.entries().keySet().removeIf(key -> named.contains(key) != keepNamed);
        return dict;
    }

    /** The arguments are a path of keys, a fallback, and the map. */
    private static Object dig(Arguments call) {
        Object found = call.dict(call.count() - 1);
        for (int at = 0; at < call.count() - 2; at++) {
            if (!(found instanceof Dict dict) || !dict.has(call.text(at))) {
                return call.get(call.count() - 2);
            }
            found = dict.get(call.text(at));
        }
        return found;
    }

    /** Merges the other arguments into the first. Without {@code overwrite}, only what is empty there gives way. */
    static Dict merge(Arguments call, boolean overwrite) {
        Dict target = call.dict(0);
        dicts(call, 1).forEach(source -> merge(target, (Dict) copy(Values.walkable(source)), overwrite));
        return target;
    }

    private static void merge(Dict target, Dict source, boolean overwrite) {
        source.entries().forEach((key, value) -> {
            if (target.get(key) instanceof Dict inner && value instanceof Dict added) {
                merge(inner, added, overwrite);
            } else if (overwrite || SprigLogic.isEmpty(target.get(key))) {
                target.put(key, value);
            }
        });
    }

    private static Object copy(Object value) {
        if (value instanceof Dict dict) {
            Dict copy = new Dict();
            dict.entries().forEach((key, element) -> copy.put(key, copy(element)));
            return copy;
        }
        return value instanceof List<?> list
                ? list.stream().map(SprigMaps::copy).toList()
                : value;
    }
}
