package muster.protocol.entity;

import muster.protocol.schema.Variant;

/** How a submitted command ended. */
public sealed interface Outcome permits Outcome.Applied, Outcome.Unchanged, Refusal {

    /** The command's events are the entries from {@code first} to {@code last}. */
    @Variant(1)
    record Applied(long first, long last) implements Outcome {}

    /** The command asked for what was already so at {@code index}. */
    @Variant(2)
    record Unchanged(long index) implements Outcome {}

    /** An index at which the outcome held, or 0 for a refusal. */
    default long reached() {
        if (this instanceof Applied applied) {
            return applied.last();
        }
        return this instanceof Unchanged unchanged ? unchanged.index() : 0;
    }
}
