package muster.client.template.function;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Quoting;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** The functions of consul-template that search, group and nest. */
final class CollectionFunctions {
    private CollectionFunctions() {}

    static void addTo(Library library) {
        library.add("contains", 2, call -> holds(call.get(1), call.get(0)));
        library.add("in", 2, call -> holds(call.get(0), call.get(1)));
        library.add("containsAll", 2, call -> held(call) == call.list(0).size());
        library.add("containsNotAll", 2, call -> held(call) < call.list(0).size());
        library.add("containsAny", 2, call -> held(call) > 0);
        library.add("containsNone", 2, call -> held(call) == 0);
        library.add("byTag", 1, call -> grouped(call.list(0), service -> (List<?>) field(service, "Tags")));
        library.add("byPort", 1, call -> grouped(call.list(0), service -> List.of(field(service, "Port"))));
        library.add("byMeta", 2, call -> grouped(call.list(1), service -> List.of(metaKey(call.text(0), service))));
        library.add("byKey", 1, call -> byKey(call.list(0)));
        library.add("explode", 1, call -> {
            Dict flat = new Dict();
            call.list(0).forEach(pair -> flat.put(Values.text(field(pair, "Key")), field(pair, "Value")));
            return exploded(flat);
        });
        library.add("explodeMap", 1, call -> exploded(call.dict(0)));
        library.add("mergeMap", 2, call -> SprigMaps.merge(call, false));
        library.add("mergeMapWithOverride", 2, call -> SprigMaps.merge(call, true));
    }

    static boolean holds(Object container, Object sought) {
        Object wanted = Values.walkable(Values.plain(sought));
        if (container instanceof List<?> list) {
            return list.stream().anyMatch(element -> wanted.equals(Values.plain(element)));
        }
        return Values.plain(container) instanceof String text && wanted instanceof String part && text.contains(part);
    }

    private static long held(Arguments call) {
        Set<Object> present = Values.walkable(call.get(1)) instanceof List<?> list
                ? list.stream().map(Values::plain).collect(Collectors.toSet())
                : null;
        return Values.walkable(call.list(0)).stream()
                .filter(sought -> present != null ? present.contains(Values.plain(sought)) : holds(call.get(1), sought))
                .count();
    }

    private static Object field(Object element, String name) {
        if (element instanceof Struct struct) {
            return struct.field(name);
        }
        throw new ValueException("an element of type %s has no %s".formatted(Values.typeName(element), name));
    }

    private static Dict grouped(List<Object> elements, java.util.function.Function<Object, List<?>> keys) {
        Map<String, List<Object>> groups = new HashMap<>();
        for (Object element : elements) {
            for (Object key : keys.apply(element)) {
                groups.computeIfAbsent(Values.text(key), absent -> new ArrayList<>())
                        .add(element);
            }
        }
        Dict dict = new Dict(List.of());
        groups.forEach(dict::put);
        return dict;
    }

    /** The values of the named keys joined by "_". One marked {@code |int} is padded so that it sorts as a number. */
    private static String metaKey(String names, Object service) {
        Dict meta = (Dict) field(service, "ServiceMeta");
        List<String> parts = new ArrayList<>();
        for (String marked : names.split(",", -1)) {
            String name = TextFunctions.withoutSuffix(marked, "|int");
            String value = Values.text(meta.get(name));
            if (name.equals(marked)) {
                parts.add(value.isEmpty() ? "_no_" + name + "_" : value);
            } else if (value.matches("\\d*")) {
                parts.add("0".repeat(Math.max(0, 5 - value.length())) + value);
            } else {
                throw new ValueException("the meta key %s of a service is no integer".formatted(name));
            }
        }
        return String.join("_", parts);
    }

    /** Groups pairs by the first folder of their keys, and leaves out those that are in none. */
    private static Dict byKey(List<Object> pairs) {
        Dict folders = new Dict();
        for (Object pair : pairs) {
            String[] parts = Values.text(field(pair, "Key")).split("/", 2);
            if (parts.length == 2) {
                Struct shortened = new Struct(((Struct) pair).type());
                ((Struct) pair).fields().forEach(shortened::with);
                folder(folders, parts[0]).put(parts[1], shortened.with("Key", parts[1]));
            }
        }
        return folders;
    }

    private static Dict exploded(Dict flat) {
        Dict root = new Dict();
        Values.walkable(flat).entries().forEach((key, value) -> {
            List<String> steps = TextFunctions.split(key, "/", Values.MOST_DEPTH);
            Dict folder = root;
            for (String step : steps.subList(0, steps.size() - 1)) {
                folder = folder(folder, step);
            }
            if (!key.isEmpty() && !key.endsWith("/")) {
                folder.put(steps.get(steps.size() - 1), value);
            }
        });
        return root;
    }

    private static Dict folder(Dict parent, String name) {
        if (parent.entries().computeIfAbsent(name, absent -> new Dict()) instanceof Dict folder) {
            return folder;
        }
        throw new ValueException("the key %s is both a value and a folder".formatted(Quoting.quote(name)));
    }
}
