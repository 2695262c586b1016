package muster.client.os;

import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** An account of the host. */
public record UnixUser(String name, int uid, int gid, String home) {
    private static final int UID_OFFSET = 16;
    private static final int GID_OFFSET = 20;
    private static final int HOME_OFFSET = 32;

    /** Synchronized because the C library answers in one shared buffer. */
    public static synchronized UnixUser named(String name) throws IOException {
        Pointer entry = Libc.getpwnam(Libc.text(name));
        if (entry == null) {
            throw new IOException("user \"" + name + "\" does not exist on this node");
        }
        return new UnixUser(
                name,
                entry.getInt(UID_OFFSET),
                entry.getInt(GID_OFFSET),
                entry.getPointer(HOME_OFFSET).getString(0, "UTF-8"));
    }

    public static boolean agentIsRoot() {
        return Libc.geteuid() == 0;
    }

    public boolean isAgent() {
        return Libc.geteuid() == uid;
    }

    public void own(Path path) throws IOException {
        Files.setAttribute(path, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:gid", gid, LinkOption.NOFOLLOW_LINKS);
    }
}
