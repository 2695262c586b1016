package muster.client.os;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Path;

/** Mounts and unmounts in the calling thread's namespace. */
public final class Mounts {
    private static final long READ_ONLY = 1;
    private static final long NO_SETUID = 2;
    private static final long NO_DEVICES = 4;
    private static final long REMOUNT = 32;
    private static final long BIND = 4096;
    private static final long RECURSIVE = 16384;
    private static final long PRIVATE = 1 << 18;
    private static final long FOLLOWER = 1 << 19;
    private static final int DETACH = 2;
    private static final int CURRENT_FOLDER = -100;
    private static final int WHOLE_TREE = 0x8000;
    private static final int ATTRIBUTE_BYTES = 32;
    private static final byte[] NOTHING = Libc.text("");

    /** From Linux 5.12, mounts below a mount can be made read-only with it. */
    private static final boolean SEALS_TREES = Libc.syscall(Libc.SYS_MOUNT_SETATTR, -1, NOTHING, 0, new long[4], 0) < 0
            && Native.getLastError() == Libc.EINVAL;

    private Mounts() {}

    /** Binds the source together with all that is mounted below it. */
    public static void bind(Path source, Path target) throws IOException {
        mount(source, target, "", BIND | RECURSIVE, "");
    }

    /** Binds no more than {@link #seal} will cover. */
    public static void bindForSealing(Path source, Path target) throws IOException {
        mount(source, target, "", SEALS_TREES ? BIND | RECURSIVE : BIND, "");
    }

    /** Makes a bind read-only. */
    public static void seal(Path mount) throws IOException {
        if (SEALS_TREES) {
            long[] attributes = {READ_ONLY | NO_SETUID, 0, 0, 0};
            Libc.check(
                    (int) Libc.syscall(
                            Libc.SYS_MOUNT_SETATTR,
                            CURRENT_FOLDER,
                            Libc.text(mount),
                            WHOLE_TREE,
                            attributes,
                            ATTRIBUTE_BYTES),
                    "cannot make a mount read-only");
        } else {
            mount("itself read-only", mount, "", REMOUNT | BIND | READ_ONLY | NO_SETUID, "");
        }
    }

    /** A new file system of this type, such as {@code tmpfs}. */
    public static void fresh(String type, Path target, String options) throws IOException {
        mount(type, target, type, type.equals("devpts") ? NO_SETUID : NO_SETUID | NO_DEVICES, options);
    }

    /** The host's later mounts still show below this one, but none made here shows on the host. */
    static void stopPropagating(Path mount) throws IOException {
        mount("apart from the host", mount, "", RECURSIVE | FOLLOWER, "");
    }

    /** The host's later mounts do not show below this one. */
    public static void makePrivate(Path mount) throws IOException {
        mount("privately", mount, "", RECURSIVE | PRIVATE, "");
    }

    /** Does nothing if nothing is mounted there. */
    public static void detach(Path mount) throws IOException {
        if (Libc.umount2(Libc.text(mount), DETACH) != 0) {
            int errno = Native.getLastError();
            if (errno != Libc.EINVAL && errno != Libc.ENOENT) {
                throw Libc.failure("cannot unmount " + mount, errno);
            }
        }
    }

    private static void mount(Object source, Path target, String type, long flags, String options) throws IOException {
        Libc.check(
                Libc.mount(Libc.text(source), Libc.text(target), Libc.text(type), flags, Libc.text(options)),
                "cannot mount " + source);
    }
}
