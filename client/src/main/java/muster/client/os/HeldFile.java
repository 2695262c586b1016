package muster.client.os;

import com.sun.jna.Native;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A file or folder held by a descriptor. Its {@link #path} leads to the same one whatever a task renames or links
 * meanwhile, so the agent can check where it is and then act on it without a race.
 */
public final class HeldFile implements Closeable {
    private static final int O_PATH = 0x200000;
    private static final int ENOENT = 2;

    private final int descriptor;

    private HeldFile(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Follows links, and has no effect on what it finds, even on a pipe or a device. */
    public static HeldFile at(Path path) throws IOException {
        int descriptor = Libc.open(Libc.text(path), O_PATH | Libc.O_CLOEXEC);
        if (descriptor < 0) {
            int errno = Native.getLastError();
            throw errno == ENOENT
                    ? new NoSuchFileException(path.toString())
                    : Libc.failure("cannot open " + path.getFileName(), errno);
        }
        return new HeldFile(descriptor);
    }

    /** Valid until this is closed. */
    public Path path() {
        return Path.of("/proc/self/fd/" + descriptor);
    }

    /** Where it really is. */
    public Path place() throws IOException {
        return Files.readSymbolicLink(path());
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
