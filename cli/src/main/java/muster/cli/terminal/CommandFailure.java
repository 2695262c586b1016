package muster.cli.terminal;

import org.jspecify.annotations.Nullable;

/** An expected failure: the user sees its message, without a stack trace. */
public class CommandFailure extends RuntimeException {
    public CommandFailure(@Nullable String message) {
        super(message);
    }

    public CommandFailure(@Nullable String message, Throwable cause) {
        super(message, cause);
    }
}
