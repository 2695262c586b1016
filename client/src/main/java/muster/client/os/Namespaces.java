package muster.client.os;

import com.sun.jna.Memory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Linux keeps namespaces by thread, and a process inherits those of the thread that starts it. So a thread that lives for
 * one piece of work can make or enter namespaces, mount in them and start a process there, while the agent stays where it
 * is.
 */
public final class Namespaces {
    private static final int CLONE_FS = 0x200;

    /** JNA starts a thread whenever it holds no memory, and that must not happen in a task's namespaces. */
    @SuppressWarnings("UnusedVariable")
    private static final Memory KEEPS_CLEANER_RUNNING = new Memory(1);

    public enum Kind {
        NETWORK("net", 0x40000000),
        HOSTNAME("uts", 0x04000000),
        IPC("ipc", 0x08000000),
        /** Holds not the thread but the processes that it starts, the first as process 1. */
        PID("pid", 0x20000000),
        MOUNT("mnt", 0x00020000);

        private final String file;
        private final int flag;

        Kind(String file, int flag) {
            this.file = file;
            this.flag = flag;
        }

        public Path of(int pid) {
            return Path.of("/proc", String.valueOf(pid), "ns", file);
        }

        public Path ofThisThread() {
            return Path.of("/proc/thread-self/ns", file);
        }
    }

    /** It must start no thread. */
    public interface Work<T> {
        T run(Namespaces thread) throws IOException;
    }

    private Namespaces() {}

    /** Does the work on a thread of its own, and waits for it. */
    public static <T> T apart(Work<T> work) throws IOException {
        FutureTask<T> result = new FutureTask<>(() -> {
            Libc.check(Libc.unshare(CLONE_FS), "cannot give a thread its own root");
            return work.run(new Namespaces());
        });
        Threads.start("namespaces", result);
        try {
            return result.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    /** Whether a namespace is mounted on this file, which a reboot undoes. */
    public static boolean isHeldBy(Path file) throws IOException {
        return Files.exists(file)
                && Files.getAttribute(file, "unix:dev")
                        .equals(Files.getAttribute(Kind.NETWORK.ofThisThread(), "unix:dev"));
    }

    public void create(Kind kind) throws IOException {
        Libc.check(Libc.unshare(kind.flag), "cannot create a " + kind.file + " namespace");
        if (kind == Kind.MOUNT) {
            // Or what is mounted here would show on the host too.
            Mounts.stopPropagating(Path.of("/"));
        }
    }

    public void enter(Kind kind, Path file) throws IOException {
        int descriptor = Libc.check(Libc.open(Libc.text(file), Libc.O_RDONLY | Libc.O_CLOEXEC), "cannot open " + file);
        try {
            Libc.check(Libc.setns(descriptor, kind.flag), "cannot enter " + file);
        } finally {
            Libc.close(descriptor);
        }
    }

    /** Gives the thread a host name that nothing outside sees. */
    public void nameHost(String name) throws IOException {
        create(Kind.HOSTNAME);
        byte[] text = Libc.text(name);
        Libc.check(Libc.sethostname(text, text.length - 1L), "cannot set the host name \"" + name + "\"");
    }
}
