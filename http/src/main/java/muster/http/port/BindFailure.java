package muster.http.port;

import java.net.InetSocketAddress;

/** A port could not be opened. The message is one line for the operator. */
public final class BindFailure extends RuntimeException {
    public BindFailure(String port, InetSocketAddress address, String reason) {
        super("cannot listen on %s:%d, the %s port: %s"
                .formatted(address.getHostString(), address.getPort(), port, reason));
    }
}
