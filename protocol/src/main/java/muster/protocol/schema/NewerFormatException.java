package muster.protocol.schema;

/**
 * A later release wrote the data. It is not damage: whoever meets it must stop, and neither skip, replace nor remove what
 * it cannot read.
 */
public final class NewerFormatException extends RuntimeException {
    private NewerFormatException(String message) {
        super(message);
    }

    public static NewerFormatException ofFormat(String what, long found, int newestKnown) {
        return new NewerFormatException(
                "%s has format %d, from a newer release of Muster: this one reads formats up to %d"
                        .formatted(what, found, newestKnown));
    }

    /** For a case of a sealed type, or a constant of an enum. */
    public static NewerFormatException ofCase(Class<?> type, long number) {
        return new NewerFormatException(
                "%s number %d comes from a newer release of Muster".formatted(type.getSimpleName(), number));
    }
}
