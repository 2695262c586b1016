package muster.client.discovery.watch;

import java.io.IOException;
import muster.client.discovery.definition.WatchSpec;
import muster.client.discovery.run.Attempt;
import muster.protocol.schema.Bytes;

/** Runs the handlers of watches. */
public interface Handlers {
    /** Blocks until the handler has taken the input, and throws, saying why, if it has not. */
    void run(WatchSpec watch, long index, Bytes input, Attempt attempt) throws IOException;
}
