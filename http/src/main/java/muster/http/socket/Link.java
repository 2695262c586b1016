package muster.http.socket;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLSession;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One accepted connection. It holds a bounded number of bytes in each direction, and any thread may call it. */
// Netty's futures report what the handler's events report too: that the connection has ended.
@SuppressWarnings("FutureReturnValueIgnored")
public final class Link {
    /** A write is copied, so a large one goes out in slices, and a stalled reader pins one of them. */
    public static final int SLICE_BYTES = 64 << 10;

    private static final int MOST_UNREAD_BYTES = 64 << 10;
    /** Closing a socket with unread input would reset it, and the caller might never see why it was refused. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    /** What happens to a link. It is told on the link's own thread, which it must not hold up. */
    public interface Observer {
        /** There is more to {@linkplain #read read}. */
        void arrived();

        /** The caller will send no more. Told once. */
        void hungUp();

        /** Told once, and last. */
        void closed();
    }

    private final SocketChannel channel;
    private final Attributes ownThread;
    private final InetAddress client;
    private final Queue<ByteString> unread = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unreadBytes = new AtomicInteger();
    private volatile boolean hungUp;
    private volatile boolean ignoringInput;
    private volatile long activeAt = System.nanoTime();

    // Used only on the link's thread.
    private @Nullable Observer observer;
    private @Nullable Future<?> closing;
    private @Nullable Future<?> idleCheck;
    private boolean finished;

    Link(SocketChannel channel, Attributes ownThread) {
        this.channel = channel;
        this.ownThread = ownThread;
        client = channel.remoteAddress().getAddress();
    }

    /** To be called as the link is accepted. */
    public void observe(Observer told) {
        observer = told;
        channel.closeFuture().addListener(closed -> {
            cancelClosing();
            if (idleCheck != null) {
                idleCheck.cancel(false);
            }
            noteHangUp();
            told.closed();
        });
    }

    /** Makes a stream run on the link's thread. */
    public Attributes ownThread() {
        return ownThread;
    }

    public InetAddress client() {
        return client;
    }

    /** Null on a plain connection. */
    public @Nullable SSLSession session() {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        return tls == null ? null : tls.engine().getSession();
    }

    public boolean hasHungUp() {
        return hungUp;
    }

    public boolean isOpen() {
        return channel.isOpen();
    }

    boolean hasUnread() {
        return !unread.isEmpty();
    }

    /** The next bytes that have arrived, if any. */
    @Nullable
    ByteString read() {
        ByteString bytes = unread.poll();
        if (bytes != null && unreadBytes.getAndAdd(-bytes.size()) >= MOST_UNREAD_BYTES) {
            later(this::throttle);
        }
        return bytes;
    }

    /** From now on, what arrives is dropped. */
    void ignoreInput() {
        ignoringInput = true;
        later(() -> {
            unread.clear();
            throttle();
        });
    }

    private void throttle() {
        channel.config().setAutoRead(ignoringInput || unreadBytes.get() < MOST_UNREAD_BYTES);
    }

    /** Sends the bytes if there is room for them all, and says whether there was. */
    public boolean offer(ByteString bytes) {
        boolean room = bytes.size() <= SLICE_BYTES && channel.isWritable();
        if (room) {
            activeAt = System.nanoTime();
            channel.writeAndFlush(Unpooled.wrappedBuffer(bytes.toArrayUnsafe()), channel.voidPromise());
        }
        return room;
    }

    /** Sends the bytes as fast as the caller reads. Nothing else may be sent until {@code sent} has run. */
    void send(ByteString bytes, Runnable sent) {
        activeAt = System.nanoTime();
        ByteString rest = bytes.drop(SLICE_BYTES);
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes.take(SLICE_BYTES).asByteBuffer()))
                .addListener(written -> {
                    if (!written.isSuccess()) {
                        abort();
                    } else if (rest.isEmpty()) {
                        sent.run();
                    } else {
                        send(rest, sent);
                    }
                });
    }

    /** Ends the connection once the caller has all that was sent. */
    public void finish() {
        ignoreInput();
        later(() -> {
            SslHandler tls = channel.pipeline().get(SslHandler.class);
            ChannelFuture flushed = channel.writeAndFlush(Unpooled.EMPTY_BUFFER);
            flushed.addListener(done -> {
                if (tls == null) {
                    linger();
                } else {
                    tls.closeOutbound().addListener(told -> linger());
                }
            });
        });
    }

    private void linger() {
        finished = true;
        if (hungUp) {
            abort();
        } else {
            channel.shutdownOutput();
            closeAfter(LINGER);
        }
    }

    /** Only on the link's thread. */
    public void closeAfter(Duration delay) {
        cancelClosing();
        closing = channel.eventLoop().schedule(this::abort, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Netty's own idle handler would add a promise and a listener to every write. Only on the link's thread. */
    void closeWhenIdle(Duration limit) {
        long left = activeAt + limit.toNanos() - System.nanoTime();
        if (left <= 0) {
            abort();
        } else if (channel.isOpen()) {
            idleCheck = channel.eventLoop().schedule(() -> closeWhenIdle(limit), left, TimeUnit.NANOSECONDS);
        }
    }

    private void cancelClosing() {
        if (closing != null) {
            closing.cancel(false);
        }
    }

    public void abort() {
        if (channel.isOpen()) {
            channel.close();
        }
    }

    /** Runs the task on the link's thread, unless the port is closing. */
    public void later(Runnable task) {
        if (!channel.eventLoop().isShuttingDown()) {
            channel.eventLoop().execute(task);
        }
    }

    /** Only on the link's thread. */
    public void after(Duration delay, Runnable task) {
        channel.eventLoop().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void noteHangUp() {
        if (!hungUp && observer != null) {
            hungUp = true;
            observer.hungUp();
        }
    }

    ChannelHandler events() {
        return new SimpleChannelInboundHandler<ByteBuf>(ByteBuf.class) {
            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                if (ignoringInput || observer == null || !bytes.isReadable()) {
                    return;
                }
                activeAt = System.nanoTime();
                unreadBytes.addAndGet(bytes.readableBytes());
                unread.add(ByteString.fromArrayUnsafe(ByteBufUtil.getBytes(bytes)));
                throttle();
                observer.arrived();
            }

            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                boolean endOfInput =
                        event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent;
                if (endOfInput && finished) {
                    abort();
                } else if (endOfInput) {
                    noteHangUp();
                }
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
                LOG.debug("the connection from {} failed: {}", client, failure.toString());
                abort();
            }
        };
    }
}
