package muster.client.servers;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's rpc port. The host is looked up at each connection, since its address may change. */
public record ServerAddress(String host, int port) {
    private static final int DEFAULT_PORT = 4647;
    private static final Pattern FORM =
            Pattern.compile("(?:\\[([0-9A-Fa-f:.]+(?:%\\w+)?)]|([\\w.-]+))(?::([0-9]{1,5}))?");

    public static ServerAddress parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        int port = !parts.matches() ? 0 : parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("server address \"" + text + "\" is not of the form host or host:port");
        }
        return new ServerAddress(requireNonNullElse(parts.group(1), parts.group(2)), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
