package muster.http.region;

import static java.util.Objects.requireNonNullElse;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import muster.http.edge.WorkPool;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.tls.Handshake;
import muster.protocol.tls.Tls;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Opens connections to other servers' rpc ports, and keeps a few between requests. */
public final class Dialler implements AutoCloseable {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(3);
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(20);
    private static final int MOST_IDLE = 256;
    private static final int MOST_ANSWER_BYTES = 64 << 20;
    private static final int LONGEST_HEAD = 64 << 10;

    /** A server's rpc port, and the region that its certificate must name. */
    public record Target(String region, String address) {
        public static Target of(ServerInfo server) {
            return new Target(server.region(), server.rpcAddress());
        }
    }

    /** A whole answer. The index is its {@code X-Nomad-Index}, or 0. */
    public record Answer(int status, long index, ByteString body) {
        /** The body of a 200. */
        public ByteString accepted() {
            if (status != 200) {
                throw new UnavailableException(
                        "%d %s".formatted(status, body.take(1024).utf8String().strip()));
            }
            return body;
        }
    }

    private record Idle(Target target, Line line, long since) {}

    private final Tls tls;
    private final EventLoopGroup thread = new NioEventLoopGroup(1, new DefaultThreadFactory("peers-io", true));
    private final WorkPool resolver = new WorkPool("peers-resolve", 4);
    private final Deque<Idle> idle = new ArrayDeque<>();

    public Dialler(Tls tls) {
        this.tls = tls;
    }

    /** A connection that the caller must {@linkplain #release release}. If this fails, nothing was sent. */
    CompletableFuture<Line> open(Target target) {
        Line kept = takeIdle(target);
        return kept != null
                ? CompletableFuture.completedFuture(kept)
                : resolver.submit(() -> resolve(target.address()))
                        .thenCompose(address -> connect(address, tls.toServer(target.region())));
    }

    private static InetSocketAddress resolve(String address) {
        int colon = address.lastIndexOf(':');
        return new InetSocketAddress(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
    }

    private CompletableFuture<Line> connect(InetSocketAddress address, @Nullable Handshake handshake) {
        if (address.isUnresolved()) {
            return CompletableFuture.failedFuture(new IOException("unknown host " + address.getHostString()));
        }
        ChannelFuture connected = new Bootstrap()
                .group(thread)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) CONNECT_PATIENCE.toMillis())
                .option(ChannelOption.SO_KEEPALIVE, true)
                .handler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        if (handshake != null) {
                            channel.pipeline().addLast(new SslHandler(handshake.dialling()));
                        }
                        channel.pipeline()
                                .addLast(
                                        new HttpClientCodec(LONGEST_HEAD, LONGEST_HEAD, LONGEST_HEAD, true),
                                        new Line(channel));
                    }
                })
                .connect(address);
        CompletableFuture<Line> opened = new CompletableFuture<>();
        var unused = connected.addListener(done -> {
            if (done.isSuccess()) {
                opened.complete(connected.channel().pipeline().get(Line.class));
            } else {
                opened.completeExceptionally(done.cause());
            }
        });
        return opened;
    }

    private synchronized @Nullable Line takeIdle(Target target) {
        for (Iterator<Idle> newestFirst = idle.descendingIterator(); newestFirst.hasNext(); ) {
            Idle candidate = newestFirst.next();
            if (candidate.target().equals(target)) {
                newestFirst.remove();
                if (candidate.line().isReusable()) {
                    return candidate.line();
                }
            }
        }
        return null;
    }

    /** Keeps a connection that is fit for another request, and closes any other. */
    synchronized void release(Target target, Line line) {
        if (line.isReusable() && idle.size() < MOST_IDLE) {
            idle.add(new Idle(target, line, System.nanoTime()));
        } else {
            line.close();
        }
    }

    /** Closes the connections that nobody has wanted for a while. */
    synchronized void tidy() {
        while (!idle.isEmpty() && System.nanoTime() - idle.getFirst().since() > LONGEST_IDLE.toNanos()) {
            idle.removeFirst().line().close();
        }
    }

    /** One request and its whole answer. With a body it is a POST. */
    public CompletableFuture<Answer> call(
            Target target, String pathAndQuery, Map<String, String> headers, byte[] body, Duration patience) {
        return open(target)
                .thenCompose(line -> call(target, line, pathAndQuery, headers, body, patience)
                        .whenComplete((answer, failure) -> release(target, line)));
    }

    static CompletableFuture<Answer> call(
            Target target,
            Line line,
            String pathAndQuery,
            Map<String, String> headers,
            byte[] body,
            Duration patience) {
        FullHttpRequest request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1,
                body.length == 0 ? HttpMethod.GET : HttpMethod.POST,
                pathAndQuery,
                Unpooled.wrappedBuffer(body));
        request.headers().set("Host", target.address());
        headers.forEach(request.headers()::set);
        HttpUtil.setContentLength(request, body.length);
        return line.begin(request)
                .thenCompose(head -> line.rest(MOST_ANSWER_BYTES)
                        .thenApply(bytes -> new Answer(
                                head.status().code(),
                                Long.parseLong(head.headers().get("X-Nomad-Index", "0")),
                                bytes)))
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Why a call failed, in the words of its first cause. */
    public static String reason(Throwable failure) {
        Throwable first = failure;
        while (first.getCause() != null) {
            first = first.getCause();
        }
        return first instanceof TimeoutException
                ? "it did not answer in time"
                : requireNonNullElse(first.getMessage(), "the connection was closed");
    }

    @Override
    public void close() {
        resolver.close();
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
