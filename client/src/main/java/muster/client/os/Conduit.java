package muster.client.os;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntSupplier;

/** The agent's end of a child's pipe or terminal. Unlike with the JDK's streams, another thread can end a wait on it. */
public final class Conduit implements AutoCloseable {
    private static final int POLLIN = 1;
    private static final int POLLOUT = 4;
    private static final int SET_FLAGS = 4;
    private static final long SET_WINDOW_SIZE = 0x5414;
    private static final int CHUNK_BYTES = 32 * 1024;

    /** Both ends. The child opens {@code far}, which is valid until {@link #handedOver}. */
    public record Pair(Conduit near, Path far, int farDescriptor) {
        public void handedOver() {
            Libc.close(farDescriptor);
        }
    }

    private final int descriptor;
    private final int wakeUp;
    /** Held for reading by every use of the descriptors, whose numbers go to other files once they are closed. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    private boolean closed;

    private Conduit(int descriptor) throws IOException {
        this.descriptor = descriptor;
        wakeUp = Libc.eventfd(0, Libc.O_CLOEXEC);
        if (wakeUp < 0) {
            IOException failure = Libc.failure("cannot wait on a pipe", Native.getLastError());
            Libc.close(descriptor);
            throw failure;
        }
        Libc.fcntl(descriptor, SET_FLAGS, Libc.O_NONBLOCK);
    }

    public static Pair pipe(boolean agentWrites) throws IOException {
        int[] ends = new int[2];
        Libc.check(Libc.pipe2(ends, Libc.O_CLOEXEC), "cannot create a pipe");
        int far = ends[agentWrites ? 0 : 1];
        return new Pair(new Conduit(ends[agentWrites ? 1 : 0]), Path.of("/proc/self/fd/" + far), far);
    }

    public static Pair terminal() throws IOException {
        int flags = Libc.O_RDWR | Libc.O_NOCTTY | Libc.O_CLOEXEC;
        Conduit near = new Conduit(Libc.check(Libc.posix_openpt(flags), "cannot open a terminal"));
        try {
            byte[] name = new byte[64];
            Libc.check(Libc.unlockpt(near.descriptor), "cannot unlock a terminal");
            Libc.ptsname_r(near.descriptor, name, name.length);
            return new Pair(
                    near, Path.of(Native.toString(name)), Libc.check(Libc.open(name, flags), "cannot open a terminal"));
        } catch (IOException e) {
            near.close();
            throw e;
        }
    }

    public void resize(int rows, int columns) {
        whileOpen(() -> Libc.ioctl(descriptor, SET_WINDOW_SIZE, new short[] {(short) rows, (short) columns, 0, 0}));
    }

    /** From now on nothing waits: reading ends with what is already there, and writing fails once there is no room. */
    public void stopWaiting() {
        whileOpen(() -> Libc.eventfd_write(wakeUp, 1));
    }

    public InputStream input() {
        return new InputStream() {
            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                if (length == 0) {
                    return 0;
                }
                byte[] chunk = new byte[Math.min(length, CHUNK_BYTES)];
                int count = transfer(POLLIN, () -> (int) Libc.read(descriptor, chunk, chunk.length));
                if (count <= 0) {
                    return -1;
                }
                System.arraycopy(chunk, 0, into, offset, count);
                return count;
            }
        };
    }

    /** Closing the stream calls {@code onClose}, to tell the child that nothing more will come. */
    public OutputStream output(Closeable onClose) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int at = offset; at < offset + length; ) {
                    byte[] chunk = Arrays.copyOfRange(bytes, at, Math.min(offset + length, at + CHUNK_BYTES));
                    int count = transfer(POLLOUT, () -> (int) Libc.write(descriptor, chunk, chunk.length));
                    if (count < 0) {
                        throw new IOException("the command takes no more input");
                    }
                    at += count;
                }
            }

            @Override
            public void close() throws IOException {
                onClose.close();
            }
        };
    }

    /** Returns the count of the call, or -1 once it can never succeed. */
    private int transfer(int awaited, IntSupplier call) {
        return whileOpen(() -> {
            for (boolean lastTry = false; ; lastTry = await(awaited)) {
                int count = call.getAsInt();
                if (count >= 0 || lastTry || Native.getLastError() != Libc.EAGAIN) {
                    return count;
                }
            }
        });
    }

    /** Returns whether waiting has been stopped. */
    private boolean await(int event) {
        try (Memory table = new Memory(16)) {
            table.clear();
            table.setInt(0, descriptor);
            table.setShort(4, (short) event);
            table.setInt(8, wakeUp);
            table.setShort(12, (short) POLLIN);
            Libc.poll(table, 2, -1);
            return table.getShort(14) != 0;
        }
    }

    private int whileOpen(IntSupplier action) {
        use.readLock().lock();
        try {
            return closed ? -1 : action.getAsInt();
        } finally {
            use.readLock().unlock();
        }
    }

    @Override
    public void close() {
        stopWaiting();
        use.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                Libc.close(descriptor);
                Libc.close(wakeUp);
            }
        } finally {
            use.writeLock().unlock();
        }
    }
}
