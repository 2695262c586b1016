package muster.client.driver;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/**
 * A command that runs inside a task. The streams block, and both outputs must be read, each on a thread of its own. They
 * end once the command has ended and what it wrote has been read, or when the session is closed.
 */
public interface ExecSession extends AutoCloseable {
    /** A terminal's size in characters. */
    record Size(int rows, int columns) {
        public static final Size USUAL = new Size(24, 80);
    }

    /** Unbuffered. Closing it tells the command that its input has ended. */
    OutputStream stdin();

    InputStream stdout();

    /** Empty with a terminal, where everything comes through {@link #stdout}. */
    InputStream stderr();

    /** Does nothing without a terminal. May block briefly. */
    void resize(Size size);

    /** The exit code, which is 128 plus the signal if one ended the command. Output may remain to be read. */
    CompletableFuture<Integer> exit();

    /** Ends the command if it still runs, and frees the session. Must always be called. May block briefly. */
    @Override
    void close();
}
