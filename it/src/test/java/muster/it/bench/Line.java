package muster.it.bench;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * One kept-alive connection, which opens when it is needed and sends its calls one after another. All lines share one
 * thread, on which everything here runs, so that the benchmark takes little from the cluster that it measures.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure closes the channel, which is what the caller hears of.
final class Line {
    static final EventLoop THREAD = new NioEventLoopGroup(1, new DefaultThreadFactory("bench", true)).next();

    /** The status is 0 if the connection failed. */
    @SuppressWarnings("ArrayRecordComponent")
    record Answer(int status, byte[] body) {
        static final Answer NONE = new Answer(0, new byte[0]);

        boolean succeeded() {
            return status == 200;
        }

        String text() {
            return new String(body, StandardCharsets.UTF_8);
        }
    }

    private record Waiting(Call call, Consumer<Answer> then) {}

    private final InetSocketAddress address;
    private final Queue<Waiting> waiting = new ArrayDeque<>(2);
    private Channel channel;

    Line(InetSocketAddress address) {
        this.address = address;
    }

    void send(Call call, Consumer<Answer> then) {
        waiting.add(new Waiting(call, then));
        if (waiting.size() == 1) {
            sendFirst();
        }
    }

    private void sendFirst() {
        if (channel != null) {
            channel.writeAndFlush(
                    Unpooled.wrappedBuffer(waiting.element().call().bytes()), channel.voidPromise());
            return;
        }
        ChannelFuture opening = new Bootstrap()
                .group(THREAD)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel opened) {
                        opened.pipeline()
                                .addLast(new HttpResponseDecoder(), new HttpObjectAggregator(1 << 30), new Reader());
                    }
                })
                .connect(address);
        opening.addListener(done -> {
            if (!done.isSuccess()) {
                finish(Answer.NONE);
                return;
            }
            channel = opening.channel();
            channel.closeFuture().addListener(closed -> {
                channel = null;
                finish(Answer.NONE);
            });
            sendFirst();
        });
    }

    private void finish(Answer answer) {
        Waiting answered = waiting.poll();
        if (!waiting.isEmpty()) {
            sendFirst();
        }
        if (answered != null) {
            answered.then().accept(answer);
        }
    }

    void close() {
        waiting.clear();
        if (channel != null) {
            channel.close();
        }
    }

    private final class Reader extends SimpleChannelInboundHandler<FullHttpResponse> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
            finish(new Answer(response.status().code(), ByteBufUtil.getBytes(response.content())));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            context.close();
        }
    }
}
