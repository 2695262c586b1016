package muster.http.socket;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.ActorAttributes;
import org.apache.pekko.stream.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * The sockets of one port, and TLS on them. Netty moves the bytes because Pekko's own sockets pass each read and write
 * through three actors, and accept one connection at a time.
 */
public final class SocketServer implements AutoCloseable {
    private static final int BACKLOG = 4096;
    /** Longer than the longest wait of a blocking query, which it would otherwise cut off. */
    private static final Duration IDLE = Duration.ofMinutes(15);

    private final EventLoopGroup threads;
    private final Map<EventExecutor, Attributes> dispatchers = new HashMap<>();
    private final Channel listening;
    private final InetSocketAddress address;

    /**
     * Listens at once.
     *
     * @param tls gives the engine for each new connection, or null for a plain one
     * @param accept is told of each connection on the thread that serves it, before anything is read
     */
    public SocketServer(
            String name,
            ActorSystem system,
            InetSocketAddress address,
            Supplier<@Nullable SSLEngine> tls,
            Consumer<Link> accept)
            throws IOException {
        threads = new NioEventLoopGroup(
                Runtime.getRuntime().availableProcessors(), new DefaultThreadFactory(name + "-io", true));
        for (EventExecutor loop : threads) {
            String id = "muster-loop-" + dispatchers.size();
            LoopDispatcher.register(system, id, loop);
            dispatchers.put(loop, ActorAttributes.dispatcher(id));
        }
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                // A caller that has finished sending is still owed its answer.
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept.accept(open(channel, tls.get()));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
        listening = bound.channel();
        this.address = (InetSocketAddress) listening.localAddress();
    }

    private Link open(SocketChannel channel, @Nullable SSLEngine engine) {
        if (engine != null) {
            channel.pipeline().addLast(new SslHandler(engine));
        }
        Link link = new Link(channel, requireNonNull(dispatchers.get(channel.eventLoop())));
        channel.pipeline().addLast(link.events());
        link.closeWhenIdle(IDLE);
        return link;
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Open connections carry on. */
    public void stopAccepting() {
        listening.close().awaitUninterruptibly();
    }

    @Override
    public void close() {
        threads.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
