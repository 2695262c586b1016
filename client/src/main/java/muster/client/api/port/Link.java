package muster.client.api.port;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One caller's connection, over TCP or a Unix socket. Closing it, from any thread, ends a read or a write that waits. */
interface Link extends Closeable {
    /** Watches the caller for as long as one request lasts. */
    interface Presence extends AutoCloseable {
        /** Completes if the caller hangs up. */
        CompletableFuture<Boolean> left();

        @Override
        void close();
    }

    InputStream in() throws IOException;

    OutputStream out() throws IOException;

    /** How long a read may wait. Zero is for ever. */
    void patience(Duration longest) throws IOException;

    void endOutput() throws IOException;

    Presence watch();
}
