package muster.protocol.rpc;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /v1/client/} of one node. A client implements them; a server only relays calls. */
public interface ClientApi {
    /** Answers on the calling thread, which a followed log holds until its reader leaves. */
    void serve(Call call, Reply reply) throws IOException;

    /**
     * An HTTP request. The path and the query are still percent-encoded; the query has no leading {@code ?}.
     *
     * @param token the caller's, if it is for the agent to judge
     */
    record Call(
            String method,
            String path,
            String query,
            Bytes body,
            @Sensitive String token) {
        public Call(String method, String path, String query, Bytes body) {
            this(method, path, query, body, "");
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    /** A connection that has left HTTP. Closing it, from any thread, ends a read or a write that waits. */
    record Tunnel(InputStream in, OutputStream out, Closeable connection) {}

    /** Where the answer goes. */
    interface Reply {
        /** Called once. The reader gets what was written when it is flushed; the caller of {@code serve} ends it. */
        OutputStream begin(int status, String contentType) throws IOException;

        /** Whether the reader is known to have left. */
        boolean abandoned();

        /** Why {@link #openWebSocket} must not be called. A server has asked this before it relays such a call. */
        default WebSocketHandshake.@Nullable Objection objectionToWebSocket() {
            return null;
        }

        /** Called in place of {@link #begin}. What follows the opening is the caller's to speak. */
        default Tunnel openWebSocket() throws IOException {
            throw new IOException("this way to the agent carries no websocket");
        }
    }
}
