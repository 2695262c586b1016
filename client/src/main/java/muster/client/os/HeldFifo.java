package muster.client.os;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A named pipe kept open at both ends, so that neither its reader nor its writer notices the other being replaced. */
public final class HeldFifo implements AutoCloseable {
    private final AtomicInteger descriptor;

    private HeldFifo(int descriptor) {
        this.descriptor = new AtomicInteger(descriptor);
    }

    /** Creates the pipe unless it exists. */
    public static HeldFifo at(Path path) throws IOException {
        if (Libc.mkfifo(Libc.text(path), 0b110_000_000) != 0 && Native.getLastError() != Libc.EEXIST) {
            throw Libc.failure("cannot create " + path, Native.getLastError());
        }
        int descriptor = Libc.open(Libc.text(path), Libc.O_RDWR | Libc.O_CLOEXEC);
        if (descriptor < 0) {
            throw Libc.failure("cannot open " + path, Native.getLastError());
        }
        return new HeldFifo(descriptor);
    }

    @Override
    public void close() {
        int open = descriptor.getAndSet(-1);
        if (open >= 0) {
            Libc.close(open);
        }
    }
}
