package muster.protocol.journal;

import org.jspecify.annotations.Nullable;

/**
 * Who asks, and why.
 *
 * @param actor a token's accessor, {@code anonymous}, or a component
 * @param cause the index of the entry that led to this command, or 0
 */
public record Origin(String actor, long cause, @Nullable Permit permit) {
    public static final Origin ANONYMOUS = of("anonymous");

    public static Origin of(String actor) {
        return new Origin(actor, 0, null);
    }

    public Origin causedBy(long index) {
        return new Origin(actor, index, permit);
    }

    public Origin under(Permit granted) {
        return new Origin(actor, cause, granted);
    }
}
