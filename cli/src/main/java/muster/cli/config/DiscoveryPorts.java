package muster.cli.config;

import java.net.InetSocketAddress;
import java.util.Optional;
import muster.cli.terminal.CommandFailure;

/** Where an agent serves Consul's API and DNS, if it does. */
public record DiscoveryPorts(Optional<InetSocketAddress> consul, Optional<InetSocketAddress> dns) {
    public static final int USUAL_CONSUL_PORT = 8500;

    static DiscoveryPorts of(Configuration values) {
        return new DiscoveryPorts(
                at(values.get(Keys.CONSUL_ADDRESS), values.get(Keys.CONSUL_PORT).orElse(USUAL_CONSUL_PORT)),
                at(values.get(Keys.DNS_ADDRESS), values.get(Keys.DNS_PORT)));
    }

    private static Optional<InetSocketAddress> at(String host, int port) {
        if (port == Readers.OFF) {
            return Optional.empty();
        }
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new CommandFailure("cannot listen on %s: unknown host".formatted(new Endpoint(host, port)));
        }
        return Optional.of(address);
    }

    public static String describe(Optional<InetSocketAddress> address) {
        return address.map(bind -> new Endpoint(bind.getHostString(), bind.getPort()).toString())
                .orElse("off");
    }
}
