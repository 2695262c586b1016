package muster.hcl.syntax;

import java.util.List;
import muster.hcl.source.SourceRange;

/** {@code type "label" { body }}. The range covers the type and the labels. */
public record Block(String type, List<String> labels, Body body, SourceRange range) {
    public Block {
        labels = List.copyOf(labels);
    }
}
