package muster.client.allocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import muster.client.os.ConfinedRoot;
import muster.client.os.Folders;
import muster.client.os.TaskReachable;
import muster.client.os.UnixUser;
import org.jspecify.annotations.Nullable;

/**
 * An allocation's files, laid out as Nomad's are: {@code alloc/} for all its tasks, and a folder for each. The hidden
 * folder beside them is the agent's.
 */
public record AllocationFolder(Path root) {
    private static final String SHARED = "alloc";
    private static final String AGENT = ".muster";
    private static final String SECRETS = "secrets";
    private static final String LOGS = "logs";
    private static final int OPEN = 0777;
    /** Anyone may add files, but remove or rename only their own. */
    private static final int OWN_FILES_ONLY = 01777;

    private static final int READABLE = 0755;
    private static final int CLOSED = 0700;

    public Path shared() {
        return root.resolve(SHARED);
    }

    public Path logs() {
        return shared().resolve(LOGS);
    }

    public Path agentFolder() {
        return root.resolve(AGENT);
    }

    public Path task(String name) {
        if (Set.of("", ".", "..", SHARED, AGENT).contains(name) || name.contains("/")) {
            throw new IllegalArgumentException("\"" + name + "\" cannot be the name of a task's folder");
        }
        return root.resolve(name);
    }

    public Path local(String task) {
        return task(task).resolve("local");
    }

    public Path secrets(String task) {
        return task(task).resolve(SECRETS);
    }

    /** Whether a normalized path below the root must not be served. */
    public boolean isSecret(Path path) {
        Path inside = root.relativize(path);
        return inside.startsWith(AGENT)
                || (inside.getNameCount() > 1
                        && !inside.startsWith(SHARED)
                        && inside.getName(1).endsWith(SECRETS));
    }

    /** Creates what is missing of the folders that tasks of several users may share. */
    void buildShared() throws IOException {
        Folders.create(root, Folders.READABLE);
        Folders.create(agentFolder(), Folders.PRIVATE);
        prepare(root, SHARED, OPEN, null);
        prepare(shared(), LOGS, OWN_FILES_ONLY, null);
        for (String name : List.of("data", "tmp")) {
            // A link that a task has put here is its own affair.
            if (!Files.isSymbolicLink(shared().resolve(name))) {
                prepare(shared(), name, OPEN, null);
            }
        }
    }

    /**
     * Creates what is missing of one task's own folders.
     *
     * @param inImage whether the task's user is an image's, which the host does not know. Its folders are then open to
     *     anyone, inside one that is closed.
     */
    public void build(String task, @Nullable UnixUser user, boolean inImage, int secretsMb) throws IOException {
        Path own = Folders.create(task(task), Folders.PRIVATE);
        try (ConfinedRoot.Held secrets = TaskReachable.folder(own, SECRETS)) {
            SecretsFolder.mount(own, secrets.path(), secretsMb);
        }
        prepare(own, SECRETS, inImage ? OPEN : CLOSED, user);
        for (String name : List.of("local", "tmp")) {
            prepare(own, name, inImage ? OPEN : READABLE, user);
        }
        prepare(root, task, inImage ? CLOSED : READABLE, user);
    }

    private static void prepare(Path parent, String name, int mode, @Nullable UnixUser owner) throws IOException {
        try (ConfinedRoot.Held held = TaskReachable.folder(parent, name)) {
            TaskReachable.grant(held, mode, owner);
        }
    }

    /** For an allocation none of whose tasks is left. It must precede the removal of the folder. */
    void destroySecrets() throws IOException {
        for (Path entry : Folders.list(root)) {
            if (!entry.equals(shared()) && !entry.equals(agentFolder())) {
                SecretsFolder.destroy(entry, entry.resolve(SECRETS));
            }
        }
    }
}
