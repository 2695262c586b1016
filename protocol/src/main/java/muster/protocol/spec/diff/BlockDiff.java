package muster.protocol.spec.diff;

import java.util.List;

public record BlockDiff(Change change, String name, List<FieldDiff> fields, List<BlockDiff> blocks) {}
