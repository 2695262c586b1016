package muster.http.region;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection to another server's rpc port, for one request at a time. The answer is read only as fast as it
 * is taken. Any thread may call it; its state belongs to the channel's.
 */
// A failed write closes the channel, which is reported to whoever waits.
@SuppressWarnings("FutureReturnValueIgnored")
final class Line extends SimpleChannelInboundHandler<Object> {
    static final int SWITCHING = 101;
    private static final Duration TAKE_OVER_PATIENCE = Duration.ofSeconds(10);
    private static final int MOST_UNREAD_BYTES = 64 << 10;

    private final Channel channel;
    private final Queue<ByteString> unread = new ArrayDeque<>();
    private CompletableFuture<HttpResponse> head = new CompletableFuture<>();
    private @Nullable CompletableFuture<Optional<ByteString>> reader;
    private @Nullable IOException failure;
    private int unreadBytes;
    private volatile boolean switched;
    private boolean wanted;
    private boolean keptAlive;
    private boolean answered;
    private boolean asked;
    private volatile boolean reusable;

    Line(Channel channel) {
        this.channel = channel;
    }

    /** Sends the head of a request. Completes with the head of the answer, which may come before the body is sent. */
    CompletableFuture<HttpResponse> begin(HttpRequest request) {
        CompletableFuture<HttpResponse> expected = new CompletableFuture<>();
        reusable = false;
        channel.eventLoop().execute(() -> {
            head = expected;
            answered = false;
            asked = request instanceof LastHttpContent;
            channel.writeAndFlush(request).addListener(sent -> failUnless(sent.isSuccess(), sent.cause()));
        });
        return expected;
    }

    /** Sends more of the body, or of the protocol that was switched to. Completes when the socket has taken it. */
    CompletableFuture<Boolean> write(ByteString bytes) {
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        channel.eventLoop().execute(() -> {
            ByteBuf buffer = Unpooled.wrappedBuffer(bytes.toArrayUnsafe());
            channel.writeAndFlush(switched ? buffer : new DefaultHttpContent(buffer))
                    .addListener(sent -> taken.complete(sent.isSuccess()));
        });
        return taken;
    }

    void endRequest() {
        channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT).addListener(sent -> asked = true);
    }

    /** The next piece of the answer's body, or nothing at its end. Fails if the answer was cut short. */
    CompletableFuture<Optional<ByteString>> next() {
        CompletableFuture<Optional<ByteString>> piece = new CompletableFuture<>();
        channel.eventLoop().execute(() -> {
            reader = piece;
            wanted = true;
            serveReader();
        });
        return piece;
    }

    /** The rest of the answer's body. */
    CompletableFuture<ByteString> rest(int mostBytes) {
        CompletableFuture<ByteString> whole = new CompletableFuture<>();
        gather(new ByteArrayOutputStream(), mostBytes, whole);
        return whole;
    }

    private void gather(ByteArrayOutputStream soFar, int mostBytes, CompletableFuture<ByteString> whole) {
        next().whenComplete((piece, cause) -> {
            if (cause != null) {
                whole.completeExceptionally(cause);
            } else if (piece.isEmpty()) {
                whole.complete(ByteString.fromArrayUnsafe(soFar.toByteArray()));
            } else if (soFar.size() + piece.get().size() > mostBytes) {
                whole.completeExceptionally(new IOException("the answer is larger than %d bytes".formatted(mostBytes)));
            } else {
                soFar.writeBytes(piece.get().toArrayUnsafe());
                gather(soFar, mostBytes, whole);
            }
        });
    }

    /** Whether an answer has been taken to its end, and another request may follow. */
    boolean isReusable() {
        return reusable && channel.isActive();
    }

    /** Runs the task now, or, if the connection has left HTTP and so outlives its request, when it ends. */
    void afterUse(Runnable task) {
        if (switched) {
            channel.closeFuture().addListener(closed -> task.run());
        } else {
            task.run();
        }
    }

    void close() {
        channel.close();
    }

    /** Ends the connection, and gives whoever waits on it the reason. */
    void abort(String why) {
        channel.eventLoop().execute(() -> fail(new IOException(why)));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpObject part && part.decoderResult().isFailure()) {
            fail(new IOException("the answer is not HTTP: only one end may have TLS on"));
        } else if (message instanceof HttpResponse response) {
            switched = response.status().code() == SWITCHING;
            keptAlive = HttpUtil.isKeepAlive(response);
            if (switched) {
                context.pipeline().get(HttpClientCodec.class).removeOutboundHandler();
                channel.eventLoop().schedule(this::closeIfUnwanted, TAKE_OVER_PATIENCE.toSeconds(), TimeUnit.SECONDS);
            }
            head.complete(response);
        } else if (message instanceof HttpContent content) {
            answered = content instanceof LastHttpContent && !switched;
            hold(content.content());
        } else if (message instanceof ByteBuf bytes) {
            hold(bytes);
        }
    }

    /** The caller may have left before its own connection was switched. */
    private void closeIfUnwanted() {
        if (!wanted) {
            close();
        }
    }

    private void hold(ByteBuf bytes) {
        if (bytes.isReadable()) {
            unreadBytes += bytes.readableBytes();
            unread.add(ByteString.fromArrayUnsafe(ByteBufUtil.getBytes(bytes)));
        }
        serveReader();
    }

    private void serveReader() {
        CompletableFuture<Optional<ByteString>> waiting = reader;
        if (waiting != null && (!unread.isEmpty() || answered || failure != null)) {
            reader = null;
            ByteString piece = unread.poll();
            if (piece != null) {
                unreadBytes -= piece.size();
                waiting.complete(Optional.of(piece));
            } else if (answered) {
                reusable = asked && keptAlive && !switched;
                waiting.complete(Optional.empty());
            } else {
                waiting.completeExceptionally(requireNonNull(failure));
            }
        }
        channel.config().setAutoRead(unreadBytes < MOST_UNREAD_BYTES);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        // A switched protocol has no other way to end.
        answered |= switched;
        fail(new IOException("the connection was closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    private void failUnless(boolean well, @Nullable Throwable cause) {
        if (!well) {
            fail(requireNonNull(cause));
        }
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            failure = new IOException(Dialler.reason(cause), cause);
        }
        head.completeExceptionally(failure);
        serveReader();
        channel.close();
    }
}
