package muster.client.template.function;

import java.util.List;
import muster.client.template.value.Dict;
import muster.client.template.value.Function;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;

/** The {@code scratch} pad, on which one part of a template leaves values for another. */
final class Scratch {
    private final Dict values = new Dict();

    private Scratch() {}

    static Struct create() {
        Scratch pad = new Scratch();
        return new Struct("Scratch")
                .withMethod("Key", Function.of(1, call -> pad.values.has(call.text(0))))
                .withMethod("Get", Function.of(1, call -> pad.values.get(call.text(0))))
                .withMethod("Set", Function.of(2, call -> set(pad.values, call.text(0), call.get(1), true)))
                .withMethod("SetX", Function.of(2, call -> set(pad.values, call.text(0), call.get(1), false)))
                .withMethod(
                        "MapSet", Function.of(3, call -> set(pad.map(call.text(0)), call.text(1), call.get(2), true)))
                .withMethod(
                        "MapSetX", Function.of(3, call -> set(pad.map(call.text(0)), call.text(1), call.get(2), false)))
                .withMethod(
                        "MapValues",
                        Function.of(
                                1,
                                call -> pad.values.get(call.text(0)) instanceof Dict map
                                        ? List.copyOf(map.entries().values())
                                        : List.of()));
    }

    private static String set(Dict map, String key, Object value, boolean overwrite) {
        if (overwrite || !map.has(key)) {
            map.put(key, value);
        }
        return "";
    }

    private Dict map(String key) {
        if (values.entries().computeIfAbsent(key, absent -> new Dict()) instanceof Dict map) {
            return map;
        }
        throw new ValueException("that key of the scratch pad holds no map");
    }
}
