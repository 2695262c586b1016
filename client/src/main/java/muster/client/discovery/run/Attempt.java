package muster.client.discovery.run;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.net.UnknownHostException;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/** One run of a probe or a handler, which any thread may cut short. */
public final class Attempt {
    private @Nullable String abortion;
    private @Nullable Closeable held;

    public synchronized void abort(String why) {
        if (abortion == null) {
            abortion = why;
            Closer.closeQuietly(held);
        }
    }

    /** Names what an abort closes from now on. Closes it and throws if there has been one. */
    public synchronized <T extends Closeable> T holding(T resource) throws IOException {
        held = resource;
        if (abortion != null) {
            Closer.closeQuietly(resource);
        }
        check();
        return resource;
    }

    /** Throws if there has been an abort. */
    public synchronized void check() throws IOException {
        if (abortion != null) {
            throw new IOException(abortion);
        }
    }

    /** Why the run failed, in words for a user. */
    public synchronized String explain(Exception failure) {
        if (abortion != null) {
            return abortion;
        }
        return failure instanceof UnknownHostException
                ? "unknown host " + failure.getMessage()
                : requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    }
}
