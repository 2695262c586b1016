package muster.client.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Folders of the agent's making that a task can rename, remove or replace with a link. */
public final class TaskReachable {
    private TaskReachable() {}

    /**
     * Holds a folder, which takes the place of whatever else has its name.
     *
     * @param parent a path that no task can lead elsewhere
     */
    public static ConfinedRoot.Held folder(Path parent, String name) throws IOException {
        if (!Files.isDirectory(parent.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(parent.resolve(name));
        }
        ConfinedRoot.Held held = new ConfinedRoot(parent).open(name, ConfinedRoot.IfAbsent.CREATE_FOLDER);
        if (!held.inside().equals(Path.of("/", name)) || !Files.isDirectory(held.path())) {
            held.close();
            throw new IOException(parent.resolve(name) + " was replaced while it was being opened");
        }
        return held;
    }

    /** Sets the mode, and the owner unless that is null. */
    public static void grant(ConfinedRoot.Held held, int mode, @Nullable UnixUser owner) throws IOException {
        if (owner != null) {
            Files.setAttribute(held.path(), "unix:uid", owner.uid());
            Files.setAttribute(held.path(), "unix:gid", owner.gid());
        }
        Files.setAttribute(held.path(), "unix:mode", mode);
    }
}
