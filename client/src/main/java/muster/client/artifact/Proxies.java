package muster.client.artifact;

import java.io.IOException;
import java.net.URL;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.HttpSyntax;
import muster.client.network.Subnets;
import org.jspecify.annotations.Nullable;

/** Chooses the proxy for a download by {@code http_proxy}, {@code https_proxy} and {@code no_proxy}, in either case. */
record Proxies(Map<String, String> environment) implements HttpCall.Route {

    @Override
    public @Nullable URL proxyFor(URL url) throws IOException {
        String host = url.getHost().toLowerCase(Locale.ROOT);
        String proxy = variable(url.getProtocol() + "_proxy");
        boolean exempt = host.matches("localhost|127(\\.\\d+){3}|\\[::1]")
                || Arrays.stream(variable("no_proxy").toLowerCase(Locale.ROOT).split(",", -1))
                        .map(entry -> entry.strip().replaceFirst("^\\*?\\.", ""))
                        .anyMatch(entry -> entry.equals("*")
                                || entry.equals(host)
                                || host.endsWith("." + entry)
                                || entry.equals(host + ":" + (url.getPort() < 0 ? url.getDefaultPort() : url.getPort()))
                                || Subnets.literal(host)
                                        .filter(address -> Subnets.contains(entry, address))
                                        .isPresent());
        return proxy.isEmpty() || exempt ? null : HttpSyntax.url(proxy.contains("://") ? proxy : "http://" + proxy);
    }

    private String variable(String name) {
        String upper = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
        return upper.isEmpty() ? environment.getOrDefault(name, "") : upper;
    }
}
