package muster.hcl.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import muster.hcl.eval.ScopedBlock;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.value.Value;
import muster.protocol.schema.Shape;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;
import org.pcollections.TreePMap;

/** Decodes the blocks whose keys are the author's own: {@code env}, {@code meta}, a driver's {@code config}. */
final class MapDecoder {
    private static final int MOST_LABELS = 8;

    private final Mistakes mistakes;
    private final Origins origins;

    MapDecoder(Mistakes mistakes, Origins origins) {
        this.mistakes = mistakes;
        this.origins = origins;
    }

    SortedMap<String, Object> typed(FieldType field, ScopedBlock scoped, FieldPath path) {
        Shape element = ((Shape.MapOf) field.shape()).value();
        refuseLabels(scoped.block());
        for (Block inner : scoped.block().body().blocks()) {
            mistakes.add(
                    inner.range(),
                    "The " + field.hcl() + " block holds only arguments, not blocks.",
                    inner.type().equals("dynamic")
                            ? "To compute its keys, write " + field.hcl() + " = { for ... }."
                            : null);
        }
        return TreePMap.from(attributes(scoped, path, value -> FieldValues.required(element, value)));
    }

    SortedMap<String, ConfigValue> free(ScopedBlock scoped, FieldPath path) {
        refuseLabels(scoped.block());
        return contents(scoped, path);
    }

    List<ScopedBlock> blocksOf(ScopedBlock scoped) {
        return mistakes.attempt(() -> scoped.scope().blocks(scoped.block().body()))
                .orElse(List.of());
    }

    void refuseLabels(Block block) {
        if (!block.labels().isEmpty()) {
            mistakes.add(
                    block.range(),
                    "The " + block.type() + " block takes no label.",
                    "Write " + block.type() + " { ... }.");
        }
    }

    /** Drivers expect HCL1's shapes, in which a block, each of its labels and a map are all lists of maps. */
    private SortedMap<String, ConfigValue> contents(ScopedBlock scoped, FieldPath path) {
        Map<String, ConfigValue> values = attributes(scoped, path, value -> {
            ConfigValue config = FieldValues.config(value);
            return config instanceof ConfigValue.Entries ? listOf(config) : config;
        });
        values.values().removeIf(ConfigValue.Null.class::isInstance);
        Map<String, List<ConfigValue>> blocks = new HashMap<>();
        for (ScopedBlock inner : blocksOf(scoped)) {
            Block block = inner.block();
            if (values.containsKey(block.type())) {
                mistakes.add(
                        block.range(),
                        Diagnostic.quote(block.type()) + " is set both as an argument and as a block.",
                        null);
            }
            origins.note(path.field(block.type()), block.range());
            blocks.computeIfAbsent(block.type(), type -> new ArrayList<>())
                    .add(labelled(inner, path.field(block.type())));
        }
        blocks.forEach((type, items) -> values.put(type, new ConfigValue.Items(List.copyOf(items))));
        return TreePMap.from(values);
    }

    private ConfigValue labelled(ScopedBlock scoped, FieldPath path) {
        List<String> labels = scoped.block().labels();
        ConfigValue value = new ConfigValue.Entries(contents(scoped, path));
        if (labels.size() > MOST_LABELS) {
            mistakes.add(scoped.block().range(), "A block may have at most " + MOST_LABELS + " labels.", null);
            return value;
        }
        for (int i = labels.size() - 1; i >= 0; i--) {
            value = new ConfigValue.Entries(TreePMap.singleton(labels.get(i), listOf(value)));
        }
        return value;
    }

    private <T> Map<String, T> attributes(ScopedBlock scoped, FieldPath path, Function<Value, T> conversion) {
        Map<String, T> values = new HashMap<>();
        for (Attribute attribute : scoped.block().body().attributes()) {
            origins.note(path.field(attribute.name()), attribute.range());
            mistakes.attempt(() -> scoped.scope().evaluate(attribute.expression(), conversion))
                    .ifPresent(value -> values.put(attribute.name(), value));
        }
        return values;
    }

    private static ConfigValue listOf(ConfigValue item) {
        return new ConfigValue.Items(List.of(item));
    }
}
