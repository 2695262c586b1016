package muster.hcl.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;
import muster.hcl.value.Budget;
import muster.hcl.value.Elements;
import muster.hcl.value.Mapping;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Replaces each {@code dynamic "type" { for_each = ..., content { ... } }} with one block for each element. */
final class DynamicBlocks {
    private static final String CONTENT = "content";
    private static final int STEPS_PER_BLOCK = 10;

    private DynamicBlocks() {}

    static List<ScopedBlock> expand(Body body, Scope scope) {
        List<ScopedBlock> blocks = new ArrayList<>();
        for (Block block : body.blocks()) {
            try {
                if (block.type().equals("dynamic")) {
                    generate(block, scope, blocks);
                } else {
                    blocks.add(paidFor(block, scope));
                }
            } catch (ValueException e) {
                throw e.at(block.range());
            }
        }
        return blocks;
    }

    /** A block inside a generated one is decoded many times over, so each costs what its names will. */
    private static ScopedBlock paidFor(Block block, Scope scope) {
        Budget budget = scope.budget();
        budget.spend(STEPS_PER_BLOCK
                + (long) block.labels().size()
                + block.body().blocks().size());
        budget.spendOnText(block.type().length());
        block.labels().forEach(label -> budget.spendOnText(label.length()));
        block.body()
                .attributes()
                .forEach(each -> budget.spendOnText(
                        Value.BASE_WEIGHT + (long) each.name().length()));
        return new ScopedBlock(block, scope);
    }

    private static void generate(Block dynamic, Scope scope, List<ScopedBlock> blocks) {
        Shapes.requireLabels(dynamic, 1);
        Shapes.allowArguments(dynamic, List.of("for_each", "iterator", "labels"));
        Shapes.allowBlocks(dynamic.body(), List.of(CONTENT));
        String type = dynamic.labels().get(0);
        Body content = content(dynamic);
        String iterator = dynamic.body()
                .attribute("iterator")
                .map(DynamicBlocks::iteratorName)
                .orElse(type);
        Optional<Attribute> labels = dynamic.body().attribute("labels");
        Value collection = Evaluator.evaluate(Shapes.required(dynamic, "for_each"), scope, value -> {
            if (value.depth() == 0) {
                throw value.unsuitable("a list or a map");
            }
            return value;
        });
        Elements.forEach(collection, (key, value) -> {
            Scope inner = scope.with(
                    iterator, Mapping.object(Map.of("key", scope.budget().spendOn(key), "value", value)));
            List<String> names = labels.map(given -> inner.evaluate(given.expression(), DynamicBlocks::strings))
                    .orElse(List.of());
            blocks.add(paidFor(new Block(type, names, content, dynamic.range()), inner));
        });
    }

    private static Body content(Block dynamic) {
        List<Block> contents = dynamic.body().blocks();
        if (contents.size() != 1) {
            throw dynamic.range().error("A dynamic block needs exactly one content block.");
        }
        Shapes.requireLabels(contents.get(0), 0);
        return contents.get(0).body();
    }

    private static String iteratorName(Attribute iterator) {
        if (iterator.expression() instanceof Expression.Name name) {
            return name.name();
        }
        throw iterator.expression().range().error("The iterator is a single name, without quotes.");
    }

    private static List<String> strings(Value list) {
        return list.asList().stream().map(Value::asString).toList();
    }
}
