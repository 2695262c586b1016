package muster.persistence.embedded;

/** A journal node could not start. The message is one line, for the operator. */
public final class JournalStartException extends RuntimeException {
    JournalStartException(String message) {
        super(message);
    }

    JournalStartException(String message, Throwable cause) {
        super(message, cause);
    }
}
