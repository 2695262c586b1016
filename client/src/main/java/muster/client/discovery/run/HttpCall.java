package muster.client.discovery.run;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import muster.protocol.schema.Bytes;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.MessageSupport;
import org.jspecify.annotations.Nullable;

/** An HTTP request that a check or a watch makes, each time on a connection of its own, which an abort closes. */
public record HttpCall(
        String url, String method, SortedMap<String, List<String>> headers, Tls tls, boolean followsRedirects) {
    private static final int MOST_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(64 * 1024)
            .setMaxHeaderCount(500)
            .build();

    /** An answer, with only the start of its body as {@code text}. */
    public record Response(
            int status,
            String reason,
            String text,
            @Nullable String location) {
        public boolean succeeded() {
            return status / 100 == 2;
        }

        public String statusLine() {
            return (status + " " + reason).strip();
        }
    }

    /** Sends the {@code usual} headers too, unless this call has its own of that name. */
    public Response send(Map<String, String> usual, Bytes body, Attempt attempt, int textLimit) throws IOException {
        URL first = HttpSyntax.url(url);
        URL where = first;
        boolean bare = false;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            // Headers may hold credentials, which are not for another host.
            boolean sameHost = where.getHost().equalsIgnoreCase(first.getHost());
            ClassicHttpRequest request = request(bare ? "GET" : method, where, usual, sameHost ? headers : Map.of());
            Response response = exchange(where, request, bare ? Bytes.EMPTY : body, attempt, textLimit);
            String location = response.location();
            if (!followsRedirects || location == null || !REDIRECTS.contains(response.status())) {
                return response;
            }
            bare |= response.status() <= 303 && !method.equals("HEAD");
            where = HttpSyntax.url(
                    URI.create(where.toString()).resolve(location).toString());
        }
        throw new IOException("stopped after " + MOST_REDIRECTS + " redirects");
    }

    private static ClassicHttpRequest request(
            String method, URL where, Map<String, String> usual, Map<String, List<String>> own) {
        String target = (where.getPath().isEmpty() ? "/" : where.getPath())
                + (where.getQuery() == null ? "" : "?" + where.getQuery());
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, (HttpHost) null, "/");
        request.setPath(target);
        request.setHeader(HttpHeaders.HOST, where.getHost() + (where.getPort() < 0 ? "" : ":" + where.getPort()));
        if (where.getUserInfo() != null) {
            request.setHeader(
                    HttpHeaders.AUTHORIZATION,
                    "Basic "
                            + Bytes.utf8(URLDecoder.decode(
                                            where.getUserInfo().replace("+", "%2B"), StandardCharsets.UTF_8))
                                    .toBase64());
        }
        usual.forEach(request::setHeader);
        own.keySet().forEach(request::removeHeaders);
        own.forEach((name, values) -> values.forEach(value -> request.addHeader(name, value)));
        request.removeHeaders(HttpHeaders.TRANSFER_ENCODING);
        request.removeHeaders(HttpHeaders.CONTENT_LENGTH);
        request.setHeader(HttpHeaders.CONNECTION, "close");
        return request;
    }

    private Response exchange(URL where, ClassicHttpRequest request, Bytes body, Attempt attempt, int textLimit)
            throws IOException {
        boolean secure = where.getProtocol().equalsIgnoreCase("https");
        try (Socket socket = attempt.holding(new Socket(Proxy.NO_PROXY))) {
            socket.connect(
                    new InetSocketAddress(where.getHost(), where.getPort() >= 0 ? where.getPort() : secure ? 443 : 80));
            socket.setTcpNoDelay(true);
            DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
            http.bind(secure ? tls.over(socket, where.getHost()) : socket);
            if (body.size() > 0 || !Set.of("GET", "HEAD").contains(request.getMethod())) {
                request.setHeader(HttpHeaders.CONTENT_LENGTH, body.size());
                request.setEntity(new ByteArrayEntity(body.toArray(), null));
            }
            http.sendRequestHeader(request);
            if (request.getEntity() != null) {
                http.sendRequestEntity(request);
            }
            http.flush();
            return receive(http, request.getMethod(), textLimit);
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP: " + e.getMessage(), e);
        }
    }

    private static Response receive(DefaultBHttpClientConnection http, String method, int textLimit)
            throws IOException, HttpException {
        ClassicHttpResponse response = http.receiveResponseHeader();
        while (response.getCode() < 200) {
            response = http.receiveResponseHeader();
        }
        if (MessageSupport.canResponseHaveBody(method, response)) {
            http.receiveResponseEntity(response);
        }
        HttpEntity entity = response.getEntity();
        byte[] text = entity == null ? new byte[0] : entity.getContent().readNBytes(textLimit);
        Header location = response.getFirstHeader(HttpHeaders.LOCATION);
        return new Response(
                response.getCode(),
                requireNonNullElse(response.getReasonPhrase(), ""),
                new String(text, StandardCharsets.UTF_8),
                location == null ? null : location.getValue());
    }

    /** Without credentials or query, for logs and outputs. */
    public String summary() {
        return method + " " + url.replaceFirst("//[^/?#]*@", "//").replaceFirst("[?#].*", "");
    }
}
