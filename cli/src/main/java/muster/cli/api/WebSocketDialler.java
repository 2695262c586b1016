package muster.cli.api;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import muster.client.api.port.WebSocket;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.WebSocketHandshake;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** Opens a websocket to an agent, which {@link java.net.HttpURLConnection} cannot. */
record WebSocketDialler(URI address, String token, @Nullable Https https) {
    private static final Duration PATIENCE = Duration.ofSeconds(70);
    private static final int LONGEST_ERROR = 64 * 1024;

    WebSocket dial() throws IOException {
        Socket plain = new Socket();
        try {
            int port = address.getPort() >= 0 ? address.getPort() : https == null ? 80 : 443;
            plain.connect(new InetSocketAddress(address.getHost(), port), (int) Api.CONNECT_LIMIT.toMillis());
            plain.setTcpNoDelay(true);
            plain.setSoTimeout((int) PATIENCE.toMillis());
            Socket wire = https == null ? plain : secure(plain, https);
            InputStream in = upgrade(wire);
            plain.setSoTimeout(0);
            return new WebSocket(new ClientApi.Tunnel(in, wire.getOutputStream(), plain), true);
        } catch (HttpException e) {
            plain.close();
            throw new IOException("the answer is not HTTP: " + e.getMessage(), e);
        } catch (IOException | RuntimeException e) {
            plain.close();
            throw e;
        }
    }

    private Socket secure(Socket plain, Https tls) throws IOException {
        SSLSocket secured = (SSLSocket) tls.sockets().createSocket(plain, address.getHost(), plain.getPort(), true);
        if (tls.checksHost()) {
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
        }
        return secured;
    }

    /** Returns what follows the answer's head. */
    private InputStream upgrade(Socket wire) throws IOException, HttpException {
        byte[] nonce = new byte[16];
        new SecureRandom().nextBytes(nonce);
        String key = Base64.getEncoder().encodeToString(nonce);
        DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
        http.bind(wire);
        http.sendRequestHeader(request(key));
        http.flush();
        ClassicHttpResponse response = http.receiveResponseHeader();
        http.receiveResponseEntity(response);
        if (response.getCode() != 101) {
            byte[] reason = EntityUtils.toByteArray(response.getEntity(), LONGEST_ERROR);
            throw new ApiFailure(response.getCode(), new String(reason, StandardCharsets.UTF_8));
        }
        Header accept = response.getFirstHeader(WebSocketHandshake.ACCEPT_HEADER);
        if (accept == null || !accept.getValue().equals(WebSocketHandshake.accept(key))) {
            throw new IOException("the answer does not open a websocket");
        }
        return response.getEntity().getContent();
    }

    private ClassicHttpRequest request(String key) {
        ClassicHttpRequest request =
                new BasicClassicHttpRequest("GET", (HttpHost) null, address.getRawPath() + "?" + address.getRawQuery());
        request.setHeader(HttpHeaders.HOST, address.getRawAuthority());
        request.setHeader(HttpHeaders.CONNECTION, "Upgrade");
        request.setHeader(HttpHeaders.UPGRADE, WebSocketHandshake.PROTOCOL);
        request.setHeader(WebSocketHandshake.VERSION_HEADER, WebSocketHandshake.VERSION);
        request.setHeader(WebSocketHandshake.KEY_HEADER, key);
        if (!token.isEmpty()) {
            request.setHeader("X-Nomad-Token", token);
        }
        return request;
    }
}
