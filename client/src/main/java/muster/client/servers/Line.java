package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import muster.protocol.rpc.Rpc;

/** A way to make typed calls to a server. */
public interface Line {
    <Q extends Record, A extends Record> A call(Rpc<Q, A> rpc, Q request, Duration timeout) throws IOException;
}
