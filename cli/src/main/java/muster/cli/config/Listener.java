package muster.cli.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import muster.cli.terminal.CommandFailure;

/** Where one service of an agent listens, and the address that it gives to others. */
public record Listener(InetSocketAddress bind, Endpoint advertised) {
    public static final String LOOPBACK_INTERFACE = "Linux".equals(System.getProperty("os.name")) ? "lo" : "lo0";

    public static Listener of(Configuration configuration, Keys.Listening keys) {
        int port = configuration.get(keys.port());
        Endpoint own = new Endpoint(configuration.get(keys.address()).orElse(configuration.get(Keys.BIND_ADDR)), port);
        InetSocketAddress bind = own.socketAddress();
        if (bind.isUnresolved()) {
            throw new CommandFailure("cannot listen on %s: unknown host".formatted(own));
        }
        Endpoint advertised = configuration
                .get(keys.advertise())
                .orElseGet(() -> bind.getAddress().isAnyLocalAddress() ? privateAddress(keys, port) : own);
        return new Listener(bind, advertised.orPort(port));
    }

    /** Where a process on the same machine reaches it. */
    public Endpoint local() {
        InetAddress address = bind.getAddress();
        return new Endpoint(address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress(), bind.getPort());
    }

    public boolean isLocalOnly() {
        return bind.getAddress().isLoopbackAddress();
    }

    private static Endpoint privateAddress(Keys.Listening keys, int port) {
        return new Endpoint(
                AddressTemplates.privateAddress()
                        .orElseThrow(
                                () -> new CommandFailure("this machine has no private address to give to others: set "
                                        + keys.advertise().path())),
                port);
    }
}
