package muster.cli.variable;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import muster.hcl.eval.Scope;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;

/** A variable written out in HCL, or in the JSON that {@code var get} prints. Absent fields are empty or zero. */
record VariableFile(String namespace, String path, SortedMap<String, String> items, long modifyIndex) {
    static final VariableFile NONE = new VariableFile("", "", Collections.emptySortedMap(), 0);

    private static final List<String> ITEMS = List.of("items", "Items");
    private static final Pattern OTHERS = Pattern.compile("(?i)namespace|path|lock|(create|modify)_?(index|time)");

    static VariableFile read(Source source) {
        Body body = Hcl.parseConfig(source);
        body.attributes().forEach(attribute -> requireKnown(attribute.name(), attribute.range()));
        body.blocks().forEach(block -> requireKnown(block.type(), block.range()));
        SortedMap<String, String> items = new TreeMap<>();
        for (String spelling : ITEMS) {
            BlockForms.blocks(body, spelling, 0).forEach(block -> addItems(block.body(), items));
        }
        return new VariableFile(
                field(body, "namespace", Value::asString).orElse(""),
                field(body, "path", Value::asString).orElse(""),
                items,
                field(body, "modifyindex", Value::asLong).orElse(0L));
    }

    private static void requireKnown(String name, SourceRange range) {
        if (!ITEMS.contains(name) && !OTHERS.matcher(name).matches()) {
            throw range.error(
                    "%s is not expected here.".formatted(Diagnostic.quote(name)),
                    "A variable has a path, a namespace and items { key = \"value\" }.");
        }
    }

    private static void addItems(Body body, SortedMap<String, String> items) {
        if (!body.blocks().isEmpty()) {
            throw body.blocks().get(0).range().error("An item cannot be a block.", "Write key = \"value\".");
        }
        body.attributes()
                .forEach(
                        item -> items.put(item.name(), Scope.constants().evaluate(item.expression(), Value::asString)));
    }

    private static <T> Optional<T> field(Body body, String name, Function<Value, T> type) {
        return body.attributes().stream()
                .filter(attribute -> attribute.name().replace("_", "").equalsIgnoreCase(name))
                .findFirst()
                .map(attribute -> Scope.constants().evaluate(attribute.expression(), type));
    }
}
