package muster.protocol.control;

/** The history that was asked for has been dropped. */
public final class BeforeRetentionException extends RuntimeException {
    public BeforeRetentionException(long asked, long oldest) {
        super("index %d is before retention: the oldest index kept is %d".formatted(asked, oldest), null, false, false);
    }
}
