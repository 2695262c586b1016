package muster.actors.wire;

/** Carries a {@link Rejection} through Pekko Persistence to the entity. */
public final class RejectedWriteException extends RuntimeException {
    private final Rejection rejection;

    public RejectedWriteException(Rejection rejection) {
        super(rejection.refusal().message(), null, false, false);
        this.rejection = rejection;
    }

    public Rejection rejection() {
        return rejection;
    }
}
