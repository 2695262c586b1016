package muster.client.template.value;

/** A value is unfit for what a template does with it. Messages become task events, so they never quote data. */
public final class ValueException extends RuntimeException {
    public ValueException(String message) {
        super(message, null, false, false);
    }
}
