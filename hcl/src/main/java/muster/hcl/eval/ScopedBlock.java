package muster.hcl.eval;

import muster.hcl.syntax.Block;

/** A block, and the scope in which its contents are evaluated. */
public record ScopedBlock(Block block, Scope scope) {}
