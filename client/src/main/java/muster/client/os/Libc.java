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
    static final int O_NOCTTY = 0x100;
    static final int O_NONBLOCK = 0x800;
    static final int O_NOFOLLOW = Platform.isARM() || Platform.isPPC() ? 0x8000 : 0x20000;
    static final int O_PATH = 0x200000;
    static final int ENOENT = 2;
    static final int EAGAIN = 11;
    static final int EINVAL = 22;
    static final long SYS_MOUNT_SETATTR = 442;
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

    static native long read(int descriptor, byte[] into, long count);

    static native long write(int descriptor, byte[] bytes, long count);

    static native int pipe2(int[] ends, int flags);

    static native int fcntl(int descriptor, int command, long argument);

    static native int ioctl(int descriptor, long request, short[] argument);

    static native int posix_openpt(int flags);

    static native int unlockpt(int descriptor);

    static native int ptsname_r(int descriptor, byte[] name, long size);

    static native int unshare(int flags);

    static native int setns(int descriptor, int kind);

    static native int sethostname(byte[] name, long length);

    static native int mount(byte[] source, byte[] target, byte[] type, long flags, byte[] options);

    static native int umount2(byte[] target, int flags);

    static native long syscall(long number, long first, byte[] path, long flags, long[] structure, long size);

    static native int getgrouplist(byte[] user, int group, int[] groups, int[] count);

    static native int getegid();

    static native int geteuid();

    static native @Nullable Pointer getpwnam(byte[] name);

    static native String strerror(int number);

    /** A C string. The platform's charset is not used, since it is ASCII under the C locale. */
    static byte[] text(Object value) {
        return (value + "\0").getBytes(StandardCharsets.UTF_8);
    }

    /** Passes on the result of the call just made, unless it tells of a failure. */
    static int check(int result, String what) throws IOException {
        if (result < 0) {
            throw failure(what, Native.getLastError());
        }
        return result;
    }

    static IOException failure(String what, int errno) {
        return new IOException(what + ": " + strerror(errno));
    }
}
