package muster.client.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.Tls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {

    @ParameterizedTest
    @CsvSource({
        "http://files.test/a, http://plain.test:1",
        "https://files.test/a, http://secure.test:2",
        "http://a.inside.test/a, null",
        "http://notinside.test/a, http://plain.test:1",
        "http://10.1.2.3/a, null",
        "http://11.1.2.3/a, http://plain.test:1",
        "https://port.test/a, null",
        "http://port.test/a, http://plain.test:1",
        "http://127.0.0.1:8/a, null"
    })
    void theVariablesChooseAProxy(String url, String proxy) throws IOException {
        Proxies proxies = new Proxies(Map.of(
                "http_proxy",
                "plain.test:1",
                "HTTPS_PROXY",
                "http://secure.test:2",
                "no_proxy",
                "a, .inside.test, 10.0.0.0/8, port.test:443",
                "HTTP_PROXY",
                ""));

        assertThat(String.valueOf(proxies.proxyFor(URI.create(url).toURL()))).isEqualTo(proxy);
    }

    @Test
    void theProxyIsAskedForTheWholeUrlWithItsOwnCredentials() throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                String seen = exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Proxy-Authorization");
                exchange.getResponseBody().write(seen.getBytes(UTF_8));
            }
        });
        proxy.start();
        List<String> bodies = new ArrayList<>();
        try {
            new HttpCall("http://files.test/a?b", "GET", new TreeMap<>(), new Tls("", false), true)
                    .download(
                            Map.of(),
                            new Proxies(Map.of(
                                    "http_proxy",
                                    "me:pw@127.0.0.1:" + proxy.getAddress().getPort())),
                            new Attempt(),
                            (length, body) -> bodies.add(new String(body.readAllBytes(), UTF_8)));
        } finally {
            proxy.stop(0);
        }

        assertThat(bodies).containsExactly("http://files.test:80/a?b Basic bWU6cHc=");
    }
}
