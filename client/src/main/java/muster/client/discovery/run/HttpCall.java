package muster.client.discovery.run;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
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

/** An HTTP request that a check, a watch or an artifact makes, each time on a connection of its own, which an abort closes. */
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

    /** Says which proxy to go through, or null for none. */
    @FunctionalInterface
    public interface Route {
        @Nullable
        URL proxyFor(URL url) throws IOException;
    }

    /** Takes a body, whose length is negative if it is not known. */
    @FunctionalInterface
    public interface Sink {
        void take(long length, InputStream content) throws IOException;
    }

    private interface Reader {
        String read(boolean succeeded, long length, InputStream content) throws IOException;
    }

    /** Sends the {@code usual} headers too, unless this call has its own of that name. */
    public Response send(Map<String, String> usual, Bytes body, Attempt attempt, int textLimit) throws IOException {
        return follow(
                usual,
                body,
                attempt,
                where -> null,
                (succeeded, length, content) -> new String(content.readNBytes(textLimit), StandardCharsets.UTF_8));
    }

    /** Gives the body of a successful answer to the sink, however long it is. */
    public Response download(Map<String, String> usual, Route route, Attempt attempt, Sink sink) throws IOException {
        return follow(usual, Bytes.EMPTY, attempt, route, (succeeded, length, content) -> {
            if (succeeded) {
                sink.take(length, content);
            }
            return "";
        });
    }

    private Response follow(Map<String, String> usual, Bytes body, Attempt attempt, Route route, Reader reader)
            throws IOException {
        URL first = HttpSyntax.url(url);
        URL where = first;
        boolean bare = false;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            // Headers may hold credentials, which are not for another host.
            boolean sameHost = where.getHost().equalsIgnoreCase(first.getHost());
            ClassicHttpRequest request = request(bare ? "GET" : method, where, usual, sameHost ? headers : Map.of());
            Response response =
                    exchange(where, route.proxyFor(where), request, bare ? Bytes.EMPTY : body, attempt, reader);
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
        authorize(request, HttpHeaders.AUTHORIZATION, where);
        usual.forEach(request::setHeader);
        own.keySet().forEach(request::removeHeaders);
        own.forEach((name, values) -> values.forEach(value -> request.addHeader(name, value)));
        request.removeHeaders(HttpHeaders.TRANSFER_ENCODING);
        request.removeHeaders(HttpHeaders.CONTENT_LENGTH);
        request.setHeader(HttpHeaders.CONNECTION, "close");
        return request;
    }

    private Response exchange(
            URL where, @Nullable URL proxy, ClassicHttpRequest request, Bytes body, Attempt attempt, Reader reader)
            throws IOException {
        boolean secure = where.getProtocol().equalsIgnoreCase("https");
        try (Socket socket = attempt.holding(new Socket(Proxy.NO_PROXY))) {
            URL peer = proxy == null ? where : proxy;
            socket.connect(new InetSocketAddress(peer.getHost(), portOf(peer)));
            socket.setTcpNoDelay(true);
            if (proxy != null && secure) {
                tunnel(socket, proxy, where.getHost() + ":" + portOf(where));
            } else if (proxy != null) {
                request.setPath("http://" + where.getHost() + ":" + portOf(where) + request.getPath());
                authorize(request, HttpHeaders.PROXY_AUTHORIZATION, proxy);
            }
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
            return receive(http, request.getMethod(), reader);
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP: " + e.getMessage(), e);
        }
    }

    private static int portOf(URL where) {
        return where.getPort() >= 0 ? where.getPort() : where.getDefaultPort();
    }

    /** With the user and password of the URL, if it has them. */
    private static void authorize(ClassicHttpRequest request, String header, URL where) {
        if (where.getUserInfo() != null) {
            String credentials = URLDecoder.decode(where.getUserInfo().replace("+", "%2B"), StandardCharsets.UTF_8);
            request.setHeader(header, "Basic " + Bytes.utf8(credentials).toBase64());
        }
    }

    private static void tunnel(Socket socket, URL proxy, String target) throws IOException, HttpException {
        ClassicHttpRequest request = new BasicClassicHttpRequest("CONNECT", (HttpHost) null, target);
        request.setHeader(HttpHeaders.HOST, target);
        authorize(request, HttpHeaders.PROXY_AUTHORIZATION, proxy);
        DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
        http.bind(socket);
        http.sendRequestHeader(request);
        http.flush();
        int status = http.receiveResponseHeader().getCode();
        if (status / 100 != 2) {
            throw new IOException("the proxy answered " + status);
        }
    }

    private static Response receive(DefaultBHttpClientConnection http, String method, Reader reader)
            throws IOException, HttpException {
        ClassicHttpResponse response = http.receiveResponseHeader();
        while (response.getCode() < 200) {
            response = http.receiveResponseHeader();
        }
        if (MessageSupport.canResponseHaveBody(method, response)) {
            http.receiveResponseEntity(response);
        }
        HttpEntity entity = response.getEntity();
        boolean succeeded = response.getCode() / 100 == 2;
        String text = entity == null
                ? reader.read(succeeded, 0, InputStream.nullInputStream())
                : reader.read(succeeded, entity.getContentLength(), entity.getContent());
        Header location = response.getFirstHeader(HttpHeaders.LOCATION);
        return new Response(
                response.getCode(),
                requireNonNullElse(response.getReasonPhrase(), ""),
                text,
                location == null ? null : location.getValue());
    }

    /** Without credentials or query, for logs and outputs. */
    public String summary() {
        return method + " " + url.replaceFirst("//[^/?#]*@", "//").replaceFirst("[?#].*", "");
    }
}
