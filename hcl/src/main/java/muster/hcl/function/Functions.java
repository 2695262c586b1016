package muster.hcl.function;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The table of functions. It is loaded at the first call, which most files never make. */
public final class Functions {
    private static final SortedMap<String, Builtin> BY_NAME = table();

    private Functions() {}

    public static Optional<Builtin> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    private static SortedMap<String, Builtin> table() {
        SortedMap<String, Builtin> table = new TreeMap<>();
        Stream.of(
                        StringFunctions.all(),
                        CollectionFunctions.all(),
                        SetFunctions.all(),
                        NumberFunctions.all(),
                        EncodingFunctions.all(),
                        CryptoFunctions.all(),
                        TimeFunctions.all(),
                        NetworkFunctions.all(),
                        FileFunctions.all())
                .flatMap(List::stream)
                .forEach(function -> table.put(function.name(), function));
        return Collections.unmodifiableSortedMap(table);
    }
}
