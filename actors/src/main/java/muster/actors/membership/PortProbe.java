package muster.actors.membership;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import muster.persistence.lease.Incarnation;

/** Finds out quickly that a server's process has died: its machine refuses connections to its port. */
final class PortProbe {
    private static final int TIMEOUT_MILLIS = 100;

    private PortProbe() {}

    /** A timeout proves nothing, and counts as no. */
    static boolean refuses(Incarnation server) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(server.host(), server.port()), TIMEOUT_MILLIS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }
}
