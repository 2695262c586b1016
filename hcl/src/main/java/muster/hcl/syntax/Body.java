package muster.hcl.syntax;

import java.util.List;
import java.util.Optional;
import muster.hcl.source.SourceRange;

/** The contents of a file or a block, each kind in the order written. */
public record Body(List<Attribute> attributes, List<Block> blocks, SourceRange range) {
    public Body {
        attributes = List.copyOf(attributes);
        blocks = List.copyOf(blocks);
    }

    /** The attribute of that name. Where the syntax allows repeats, the last wins. */
    public Optional<Attribute> attribute(String name) {
        return attributes.stream().filter(each -> each.name().equals(name)).reduce((earlier, later) -> later);
    }

    /** The blocks of one type that are written as blocks. */
    public List<Block> blocks(String type) {
        return blocks.stream().filter(block -> block.type().equals(type)).toList();
    }
}
