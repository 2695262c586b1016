package muster.cli.terminal;

/** What a command does once its flags are read. */
public interface Action {
    /** Returns the exit code, or throws {@link CommandFailure}. */
    int run(Terminal terminal);

    /** The exit code after a {@link CommandFailure}. */
    default int failureCode() {
        return 1;
    }
}
