package muster.client.os;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds files as a process would whose root is this folder. The folder's owner may have planted links in it, or be moving
 * things now, so each step is taken from an open descriptor and none can lead outside.
 */
public record ConfinedRoot(Path root) {
    private static final int MOST_LINKS = 40;

    /** What to do where the path names nothing. */
    public enum IfAbsent {
        FAIL,
        CREATE_FOLDER,
        CREATE_FILE
    }

    /**
     * A file that is held open.
     *
     * @param inside its path within the root, with no link left in it
     */
    public record Held(int descriptor, Path inside) implements AutoCloseable {
        /** Names this very file until it is closed. */
        public Path path() {
            return Path.of("/proc/self/fd/" + descriptor);
        }

        @Override
        public void close() {
            Libc.close(descriptor);
        }
    }

    /** Throws {@link NoSuchFileException} if the path names nothing and nothing is to be created. */
    public Held open(String path, IfAbsent ifAbsent) throws IOException {
        Deque<String> remaining = new ArrayDeque<>(steps(path));
        Deque<Held> taken = new ArrayDeque<>(List.of(hold(root, Path.of("/"))));
        try {
            for (int links = 0; !remaining.isEmpty(); ) {
                String name = remaining.pop();
                if (name.equals("..")) {
                    retreat(taken, taken.size() - 1);
                    continue;
                }
                Held parent = taken.element();
                Path next = parent.path().resolve(name);
                if (Files.isSymbolicLink(next)) {
                    if (++links > MOST_LINKS) {
                        throw new IOException(path + " leads through too many links");
                    }
                    Path target = Files.readSymbolicLink(next);
                    retreat(taken, target.isAbsolute() ? 1 : taken.size());
                    List<String> detour = steps(target.toString());
                    for (int index = detour.size() - 1; index >= 0; index--) {
                        remaining.push(detour.get(index));
                    }
                    continue;
                }
                Path inside = parent.inside().resolve(name);
                if (!Files.exists(next, LinkOption.NOFOLLOW_LINKS)) {
                    create(next, inside, ifAbsent, remaining.isEmpty());
                }
                taken.push(hold(next, inside));
            }
            return taken.pop();
        } finally {
            taken.forEach(Held::close);
        }
    }

    private static List<String> steps(String path) {
        return Stream.of(path.split("/", -1))
                .filter(step -> !step.isEmpty() && !step.equals("."))
                .toList();
    }

    /** The root is never left. */
    private static void retreat(Deque<Held> taken, int depth) {
        while (taken.size() > Math.max(1, depth)) {
            taken.pop().close();
        }
    }

    private static void create(Path file, Path inside, IfAbsent ifAbsent, boolean last) throws IOException {
        if (ifAbsent == IfAbsent.FAIL) {
            throw new NoSuchFileException(inside.toString());
        }
        try {
            if (last && ifAbsent == IfAbsent.CREATE_FILE) {
                Files.createFile(file);
            } else {
                Files.createDirectory(file);
                // The agent's umask must not hide the way from the task.
                try (Held created = hold(file, inside)) {
                    Files.setPosixFilePermissions(created.path(), PosixFilePermissions.fromString(Folders.READABLE));
                }
            }
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot create " + inside + ": "
                            + requireNonNullElse(e.getReason(), e.getClass().getSimpleName()),
                    e);
        }
    }

    private static Held hold(Path file, Path inside) throws IOException {
        int flags = Libc.O_PATH | Libc.O_NOFOLLOW | Libc.O_CLOEXEC;
        Held held = new Held(Libc.check(Libc.open(Libc.text(file), flags), "cannot open " + inside), inside);
        if (Files.readAttributes(held.path(), BasicFileAttributes.class).isSymbolicLink()) {
            held.close();
            throw new IOException(inside + " became a link while it was being opened");
        }
        return held;
    }
}
