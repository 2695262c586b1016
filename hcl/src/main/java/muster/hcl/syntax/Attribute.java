package muster.hcl.syntax;

import muster.hcl.source.SourceRange;

/** {@code name = expression}. The range is that of the name. */
public record Attribute(String name, Expression expression, SourceRange range) {}
