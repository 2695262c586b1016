package muster.client.api.port;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.client.os.Threads;

/** A Unix socket's reads cannot time out, so a thread reads ahead. It is also how a caller's leaving is noticed. */
final class UnixLink implements Link {
    private static final int PIECE_BYTES = 8 * 1024;
    private static final int PIECES_AHEAD = 4;

    /** A caller that has only finished sending looks the same as one that left, and is still owed a prompt answer. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final SocketChannel channel;
    private final BlockingQueue<ByteBuffer> pieces = new ArrayBlockingQueue<>(PIECES_AHEAD);
    private final Thread reader = Threads.named("task-api").newThread(this::readAhead);
    private final Incoming in = new Incoming();
    private volatile Duration patience = Duration.ZERO;
    private volatile CompletableFuture<Boolean> left = new CompletableFuture<>();
    private volatile boolean gone;

    private UnixLink(SocketChannel channel) {
        this.channel = channel;
    }

    static UnixLink over(SocketChannel channel) {
        UnixLink link = new UnixLink(channel);
        link.reader.start();
        return link;
    }

    private void readAhead() {
        try {
            for (ByteBuffer piece = nextPiece(); piece.hasRemaining(); piece = nextPiece()) {
                pieces.put(piece);
            }
            pieces.put(ByteBuffer.allocate(0));
            Thread.sleep(GRACE.toMillis());
        } catch (InterruptedException closed) {
            pieces.clear();
            pieces.add(ByteBuffer.allocate(0));
        }
        gone = true;
        left.complete(true);
    }

    /** Empty at the end. */
    private ByteBuffer nextPiece() {
        ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);
        try {
            channel.read(piece);
            return piece.flip();
        } catch (IOException broken) {
            return piece.limit(0);
        }
    }

    private final class Incoming extends InputStream {
        private ByteBuffer piece = ByteBuffer.allocate(0);
        private boolean ended;

        @Override
        public int read() throws IOException {
            return hasMore() ? Byte.toUnsignedInt(piece.get()) : -1;
        }

        @Override
        public int read(byte[] into, int offset, int most) throws IOException {
            if (most > 0 && !hasMore()) {
                return -1;
            }
            int count = Math.min(most, piece.remaining());
            piece.get(into, offset, count);
            return count;
        }

        private boolean hasMore() throws IOException {
            if (!ended && !piece.hasRemaining()) {
                piece = await();
                ended = !piece.hasRemaining();
            }
            return !ended;
        }

        private ByteBuffer await() throws IOException {
            try {
                ByteBuffer next =
                        patience.isZero() ? pieces.take() : pieces.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
                if (next == null) {
                    throw new SocketTimeoutException("the caller is silent");
                }
                return next;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    @Override
    public InputStream in() {
        return in;
    }

    @Override
    public OutputStream out() {
        return Channels.newOutputStream(channel);
    }

    @Override
    public void patience(Duration longest) {
        patience = longest;
    }

    @Override
    public void endOutput() throws IOException {
        channel.shutdownOutput();
    }

    @Override
    public Presence watch() {
        CompletableFuture<Boolean> fresh = new CompletableFuture<>();
        left = fresh;
        if (gone) {
            fresh.complete(true);
        }
        return new Presence() {
            @Override
            public CompletableFuture<Boolean> left() {
                return fresh;
            }

            @Override
            public void close() {
                left = new CompletableFuture<>();
            }
        };
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        reader.interrupt();
        channel.close();
    }
}
