package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.hcl.value.Value;

/**
 * JSON and HCL1 write a block in several ways, and only the reader knows which names are blocks. These are all the
 * same: {@code plugin "a" { }}, {@code plugin { a { } }}, {@code plugin = { a = { } }}, {@code "plugin": [{"a": {}}]}.
 */
public final class BlockForms {
    private static final String JSON_COMMENT = "//";

    private BlockForms() {}

    /** The blocks of one type, however they are written, in the order of the file. */
    public static List<Block> blocks(Body body, String type, int labelCount) {
        List<Block> found = new ArrayList<>();
        for (Block block : asBlocks(body, type::equals)) {
            addLabelled(block, labelCount, found);
        }
        return found;
    }

    /** The entries of an object, as attributes. */
    static Body body(Expression object) {
        if (!(object instanceof Expression.ObjectOf entries)) {
            throw object.range().error("Expected a block here.", "Write its settings between braces.");
        }
        List<Attribute> attributes = new ArrayList<>();
        for (Expression.Member member : entries.members()) {
            if (!(member.key() instanceof Expression.Literal key && key.value() instanceof Value.Str name)) {
                throw member.key().range().error("The name of a setting must be written out.");
            }
            if (!name.value().equals(JSON_COMMENT)) {
                attributes.add(new Attribute(name.value(), member.value(), key.range()));
            }
        }
        return new Body(attributes, List.of(), object.range());
    }

    private static List<Block> asBlocks(Body body, Predicate<String> wanted) {
        Stream<Block> assigned = body.attributes().stream()
                .filter(attribute -> wanted.test(attribute.name()))
                .flatMap(attribute -> objects(attribute.expression()).stream()
                        .map(object -> new Block(attribute.name(), List.of(), body(object), attribute.range())));
        return Stream.concat(body.blocks().stream().filter(block -> wanted.test(block.type())), assigned)
                .sorted(Comparator.comparingInt(block -> block.range().start()))
                .toList();
    }

    private static List<Expression> objects(Expression expression) {
        if (expression instanceof Expression.Literal literal && literal.value().isNull()) {
            return List.of();
        }
        return expression instanceof Expression.Tuple tuple ? tuple.items() : List.of(expression);
    }

    private static void addLabelled(Block block, int labelCount, List<Block> found) {
        List<String> labels = block.labels();
        if (labels.size() == labelCount) {
            found.add(block);
        } else if (labels.size() > labelCount) {
            // To HCL1, a "b" { } is short for a { b { } }.
            Block inner = new Block(
                    labels.get(labelCount), labels.subList(labelCount + 1, labels.size()), block.body(), block.range());
            Body around = new Body(List.of(), List.of(inner), block.body().range());
            found.add(new Block(block.type(), labels.subList(0, labelCount), around, block.range()));
        } else {
            requireOnlyBlocksIn(block);
            for (Block inner : asBlocks(block.body(), name -> true)) {
                List<String> longer = new ArrayList<>(labels);
                longer.add(inner.type());
                longer.addAll(inner.labels());
                addLabelled(new Block(block.type(), longer, inner.body(), inner.range()), labelCount, found);
            }
        }
    }

    private static void requireOnlyBlocksIn(Block block) {
        for (Attribute attribute : block.body().attributes()) {
            if (!objects(attribute.expression()).stream().allMatch(Expression.ObjectOf.class::isInstance)) {
                throw block.range()
                        .error(
                                "This " + block.type() + " block lacks a name.",
                                "Write " + block.type() + " \"name\" { ... }.");
            }
        }
    }
}
