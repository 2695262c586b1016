package muster.protocol.spec.diff;

/** One value before and after, as text. A value that is absent is empty. */
public record FieldDiff(Change change, String name, String before, String after) {}
