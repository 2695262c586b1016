package muster.cli.variable;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import muster.hcl.eval.Scope;
import muster.hcl.source.Source;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;

/** A variable written out in HCL, or in the JSON that {@code var get} prints. Absent fields are empty or zero. */
record VariableFile(String namespace, String path, SortedMap<String, String> items, long modifyIndex) {
    static final VariableFile NONE = new VariableFile("", "", Collections.emptySortedMap(), 0);

    static VariableFile read(Source source) {
        Body body = Hcl.parseConfig(source);
        SortedMap<String, String> items = new TreeMap<>();
        for (String spelling : List.of("items", "Items")) {
            BlockForms.blocks(body, spelling, 0).stream()
                    .flatMap(block -> block.body().attributes().stream())
                    .forEach(item ->
                            items.put(item.name(), Scope.constants().evaluate(item.expression(), Value::asString)));
        }
        return new VariableFile(
                field(body, "namespace", Value::asString).orElse(""),
                field(body, "path", Value::asString).orElse(""),
                items,
                field(body, "modifyindex", Value::asLong).orElse(0L));
    }

    private static <T> Optional<T> field(Body body, String name, Function<Value, T> type) {
        return body.attributes().stream()
                .filter(attribute -> attribute.name().replace("_", "").equalsIgnoreCase(name))
                .findFirst()
                .map(attribute -> Scope.constants().evaluate(attribute.expression(), type));
    }
}
