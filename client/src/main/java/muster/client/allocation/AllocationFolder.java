package muster.client.allocation;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import muster.client.os.Folders;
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

    public Path shared() {
        return root.resolve(SHARED);
    }

    public Path logs() {
        return shared().resolve("logs");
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
        for (Path folder : List.of(shared(), shared().resolve("data"), shared().resolve("tmp"), logs())) {
            Folders.create(folder, Folders.SHARED);
        }
    }

    /** Creates what is missing of one task's own folders. */
    public void build(String task, @Nullable UnixUser user) throws IOException {
        for (Path folder : List.of(task(task), local(task), task(task).resolve("tmp"), secrets(task))) {
            Folders.create(folder, folder.equals(secrets(task)) ? Folders.PRIVATE : Folders.READABLE);
            if (user != null) {
                user.own(folder);
            }
        }
    }
}
