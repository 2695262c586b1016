package muster.client.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** An account of the host. */
public record UnixUser(String name, int uid, int gid, String home) {
    private static final int UID_OFFSET = 16;
    private static final int GID_OFFSET = 20;
    private static final int HOME_OFFSET = 32;

    public static UnixUser named(String name) throws IOException {
        return find(name).orElseThrow(() -> new IOException("user \"" + name + "\" does not exist on this node"));
    }

    /** Synchronized because the C library answers in one shared buffer. */
    public static synchronized Optional<UnixUser> find(String name) {
        return Optional.ofNullable(Libc.getpwnam(Libc.text(name)))
                .map(entry -> new UnixUser(
                        name,
                        entry.getInt(UID_OFFSET),
                        entry.getInt(GID_OFFSET),
                        entry.getPointer(HOME_OFFSET).getString(0, "UTF-8")));
    }

    /** The ids of all its groups, the primary one included. */
    public List<Integer> groups() {
        int[] count = {1};
        int[] groups;
        do {
            groups = new int[count[0]];
        } while (Libc.getgrouplist(Libc.text(name), gid, groups, count) < 0 && count[0] > groups.length);
        return Arrays.stream(groups).limit(count[0]).boxed().toList();
    }

    public static int agentUid() {
        return Libc.geteuid();
    }

    public static int agentGid() {
        return Libc.getegid();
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
