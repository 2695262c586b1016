package muster.protocol.entity;

import muster.protocol.schema.Variant;

/** Why a command was not carried out, in words for the user. */
@Variant(3)
public record Refusal(Code code, String message) implements Outcome {

    public enum Code {
        INVALID,
        NOT_FOUND,
        /** The state is not the one that the command expects, as in a failed check-and-set. */
        CONFLICT,
        NO_CAPACITY,
        FORBIDDEN,
        TOO_LARGE,
        OVERLOADED,
        /** No leader or no journal was reached in time. Alone among refusals, the command may have taken effect. */
        UNAVAILABLE,
        /** The leader withdrew the permit that the command carried. */
        REVOKED
    }
}
