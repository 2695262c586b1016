package muster.client.artifact;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.stream.Stream;
import muster.client.os.Folders;
import muster.client.os.HeldFile;
import muster.client.os.UnixUser;
import muster.client.task.hook.TaskFiles;

/** Moves what was fetched to where the task wants it, beside what is there already. */
record Placement(TaskFiles files) {

    static void handTo(UnixUser owner, Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Iterator<Path> each = paths.iterator(); each.hasNext(); ) {
                owner.own(each.next());
            }
        }
    }

    void moveFile(Path staged, Path place) throws IOException {
        try (HeldFile parent = files.folder(requireNonNull(place.getParent()))) {
            Path target = parent.path().resolve(place.getFileName());
            if (Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(files.nameOf(place) + " is a folder");
            }
            Files.move(staged, target, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    void moveContents(Path staged, Path place) throws IOException {
        try (HeldFile folder = files.folder(place)) {
            for (Path entry : Folders.list(staged)) {
                Path name = entry.getFileName();
                files.requirePermitted(folder.place().resolve(name));
                if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    moveFile(entry, place.resolve(name));
                } else if (!renamed(entry, folder.path().resolve(name))) {
                    moveContents(entry, place.resolve(name));
                }
            }
        }
    }

    /** Not possible onto a folder that exists, nor onto another file system, such as that of the secrets. */
    private static boolean renamed(Path folder, Path target) throws IOException {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        try {
            Files.move(folder, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (AtomicMoveNotSupportedException e) {
            return false;
        }
    }
}
