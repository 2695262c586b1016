package muster.actors;

/** The server cannot start. The message is one line for the operator. */
public final class ServerStartException extends RuntimeException {
    public ServerStartException(String message, Throwable cause) {
        super(message, cause);
    }
}
