package muster.client.os;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The C library's calls that the JDK does not offer. Constants are those of 64-bit Linux. */
final class Libc {
    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CLOEXEC = 0x80000;
    static final int WNOHANG = 1;
    static final int EEXIST = 17;
    static final long SYS_PIDFD_OPEN = 434;

    static {
        Native.register(Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    static native int posix_spawn(
            int[] pid, byte[] path, Pointer actions, Pointer attributes, Pointer argv, Pointer env);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_destroy(Pointer actions);

    static native int posix_spawn_file_actions_addopen(
            Pointer actions, int descriptor, byte[] path, int flags, int mode);

    static native int posix_spawn_file_actions_addclose(Pointer actions, int descriptor);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_destroy(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawnattr_setsigmask(Pointer attributes, Pointer signals);

    static native int posix_spawnattr_setsigdefault(Pointer attributes, Pointer signals);

    static native int kill(int pid, int signal);

    static native int waitpid(int pid, int[] status, int options);

    static native long syscall(long number, long first, long second);

    static native int poll(Pointer descriptors, long count, int timeoutMillis);

    static native int eventfd(int initial, int flags);

    static native int eventfd_read(int descriptor, long[] value);

    static native int eventfd_write(int descriptor, long value);

    static native int mkfifo(byte[] path, int mode);

    static native int open(byte[] path, int flags);

    static native int close(int descriptor);

    static native int statvfs(byte[] path, long[] result);

    static native int geteuid();

    static native @Nullable Pointer getpwnam(byte[] name);

    static native String strerror(int number);

    /** A C string. The platform's charset is not used, since it is ASCII under the C locale. */
    static byte[] text(Object value) {
        return (value + "\0").getBytes(StandardCharsets.UTF_8);
    }

    static IOException failure(String what, int errno) {
        return new IOException(what + ": " + strerror(errno));
    }
}
