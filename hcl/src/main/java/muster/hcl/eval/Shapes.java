package muster.hcl.eval;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;

/** Checks on the form of the blocks that the language itself defines. */
final class Shapes {
    private Shapes() {}

    static void requireLabels(Block block, int count) {
        if (block.labels().size() != count) {
            String header = block.type() + " \"name\"".repeat(count);
            throw block.range()
                    .error(
                            "A %s block takes %s.".formatted(block.type(), count == 0 ? "no label" : "one label"),
                            "Write " + header + " { ... }.");
        }
    }

    static void allowArguments(Block block, List<String> known) {
        for (Attribute attribute : block.body().attributes()) {
            if (!known.contains(attribute.name())) {
                throw attribute
                        .range()
                        .error(
                                "A %s block has no argument %s."
                                        .formatted(block.type(), Diagnostic.quote(attribute.name())),
                                requireNonNullElse(
                                        Diagnostic.didYouMean(attribute.name(), known),
                                        "It takes " + String.join(", ", known) + "."));
            }
        }
    }

    static void allowBlocks(Body body, List<String> known) {
        for (Block inner : body.blocks()) {
            if (!known.contains(inner.type())) {
                throw inner.range()
                        .error(
                                "A block " + Diagnostic.quote(inner.type()) + " is not expected here.",
                                requireNonNullElse(
                                        Diagnostic.didYouMean(inner.type(), known),
                                        "To set a value, put \"=\" after its name."));
            }
        }
    }

    static Expression required(Block block, String name) {
        return block.body()
                .attribute(name)
                .orElseThrow(() ->
                        block.range().error("This %s block needs the argument \"%s\".".formatted(block.type(), name)))
                .expression();
    }
}
