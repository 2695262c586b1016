package muster.cli.config;

import static java.util.Objects.requireNonNullElse;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host, and a port if one was written. */
public record Endpoint(String host, OptionalInt port) {
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(?:\\[([0-9A-Fa-f:.]+(?:%[\\w.-]+)?)]|([\\w.-]+))(?::(\\d{1,5}))?");
    private static final Pattern BARE_IPV6 = Pattern.compile("[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*");

    public Endpoint(String host, int port) {
        this(host, OptionalInt.of(port));
    }

    public static Optional<Endpoint> parse(String text) {
        if (BARE_IPV6.matcher(text).matches()) {
            return Optional.of(new Endpoint(text, OptionalInt.empty()));
        }
        Matcher parts = HOST_AND_PORT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String host = requireNonNullElse(parts.group(1), parts.group(2));
        if (parts.group(3) == null) {
            return Optional.of(new Endpoint(host, OptionalInt.empty()));
        }
        int port = Integer.parseInt(parts.group(3));
        return port < 1 || port > 65_535 ? Optional.empty() : Optional.of(new Endpoint(host, port));
    }

    public Endpoint orPort(int usual) {
        return new Endpoint(host, port.orElse(usual));
    }

    /** Looks the host up. The result is marked unresolved if that fails. */
    public InetSocketAddress socketAddress() {
        return new InetSocketAddress(host, port.orElseThrow());
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + (port.isPresent() ? ":" + port.getAsInt() : "");
    }
}
