package muster.protocol.control;

/** No leader or no journal could be reached in time. The message says which, for a 503. */
public final class UnavailableException extends RuntimeException {
    public UnavailableException(String message) {
        super(message, null, false, false);
    }
}
