package muster.client.task.hook;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import muster.client.allocation.AllocationFolder;
import muster.client.os.HeldFile;
import muster.client.os.UnixUser;
import org.jspecify.annotations.Nullable;

/**
 * The files that the agent reads and writes on a task's behalf. The agent is often root and the task may have planted
 * links, so every step is checked: nothing outside the allocation, of the agent's, or among another task's secrets.
 */
public record TaskFiles(TaskContext task) {
    public static final int USUAL_MODE = 0b110_100_100;

    private static final int FOLDER_MODE = 0b111_101_101;
    private static final Set<String> CHROOTING_DRIVERS = Set.of("exec", "java");

    /** The place that a path in a job stands for. An absolute one counts from the task's folder, unless it is inside. */
    public Path resolve(String written) throws IOException {
        AllocationFolder folder = task.folder();
        Path own = folder.task(task.spec().name());
        Path named = Path.of(task.hostEnvironment().interpolate(written));
        Path place = (named.startsWith(folder.root()) ? named : own.resolve("./" + named)).normalize();
        // In a chroot the shared folder shows as alloc/, by a mount that the agent does not see.
        Path sharedInside = own.resolve(folder.shared().getFileName());
        if (place.startsWith(sharedInside)
                && CHROOTING_DRIVERS.contains(task.spec().driver())) {
            place = folder.shared().resolve(sharedInside.relativize(place));
        }
        if (!isPermitted(place)) {
            throw new IOException(written + " escapes the allocation's folder");
        }
        return place;
    }

    public void requirePermitted(Path place) throws IOException {
        if (!isPermitted(place)) {
            throw new IOException(nameOf(place) + " is not the task's to write");
        }
    }

    private boolean isPermitted(Path place) {
        AllocationFolder folder = task.folder();
        return place.startsWith(folder.root())
                && (!folder.isSecret(place)
                        || place.startsWith(folder.secrets(task.spec().name())));
    }

    private HeldFile hold(Path path, Path shown) throws IOException {
        HeldFile held = HeldFile.at(path);
        try {
            if (!isPermitted(held.place())) {
                throw new IOException(nameOf(shown) + " is a link that escapes the allocation's folder");
            }
            return held;
        } catch (IOException e) {
            held.close();
            throw e;
        }
    }

    /** As the task would write it. */
    public String nameOf(Path place) {
        return task.folder().task(task.spec().name()).relativize(place).toString();
    }

    /** Empty if there is no such file. */
    public Optional<byte[]> read(Path place, int mostBytes) throws IOException {
        try (HeldFile file = hold(place, place)) {
            return Optional.of(readWhole(file.path(), nameOf(place), mostBytes));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    public static byte[] readWhole(Path file, String name, int mostBytes) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(name + (Files.exists(file) ? " is not a regular file" : " does not exist"));
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(mostBytes);
            if (in.read() >= 0) {
                throw new IOException("%s is larger than %d MiB".formatted(name, mostBytes >> 20));
            }
            return content;
        }
    }

    /** Holds a folder, which is made along with its parents where they are missing. */
    public HeldFile folder(Path place) throws IOException {
        if (place.equals(task.folder().root())) {
            return HeldFile.at(place);
        }
        try (HeldFile parent = folder(requireNonNull(place.getParent()))) {
            Path entry = parent.path().resolve(place.getFileName());
            boolean made = makeFolder(entry);
            HeldFile folder = hold(entry, place);
            try {
                if (!Files.isDirectory(folder.path())) {
                    throw new IOException(nameOf(place) + " is not a folder");
                }
                if (made) {
                    handOver(folder, null, null, FOLDER_MODE);
                }
                return folder;
            } catch (IOException e) {
                folder.close();
                throw e;
            }
        }
    }

    private static boolean makeFolder(Path entry) throws IOException {
        try {
            Files.createDirectory(entry);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Replaces a file by a rename, so that a reader finds all of the old content or all of the new. */
    public void replace(Path place, byte[] content, int mode, @Nullable Integer uid, @Nullable Integer gid)
            throws IOException {
        try (HeldFile parent = folder(requireNonNull(place.getParent()))) {
            Path draft = Files.createTempFile(parent.path(), ".render-", "");
            try (HeldFile held = hold(draft, place)) {
                if (!Files.isRegularFile(held.path())) {
                    throw new IOException(nameOf(place) + " was tampered with while it was written");
                }
                Files.write(held.path(), content, StandardOpenOption.WRITE);
                handOver(held, uid, gid, mode);
                Files.move(draft, parent.path().resolve(place.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    /** The owner comes first, since a change of owner clears the set-user-ID bit. */
    private void handOver(HeldFile file, @Nullable Integer uid, @Nullable Integer gid, int mode) throws IOException {
        UnixUser user = task.user();
        if (user != null) {
            Files.setAttribute(file.path(), "unix:uid", user.uid());
            Files.setAttribute(file.path(), "unix:gid", user.gid());
        }
        if (uid != null && uid >= 0) {
            Files.setAttribute(file.path(), "unix:uid", uid);
        }
        if (gid != null && gid >= 0) {
            Files.setAttribute(file.path(), "unix:gid", gid);
        }
        Files.setAttribute(file.path(), "unix:mode", mode);
    }

    /** A failure in words for a user, to whom the path of a descriptor means nothing. */
    public static String explain(Exception failure) {
        if (failure instanceof FileSystemException refused) {
            String words =
                    failure.getClass().getSimpleName().replace("Exception", "").replaceAll("(?<=.)(?=[A-Z])", " ");
            return requireNonNullElse(refused.getReason(), words).toLowerCase(Locale.ROOT);
        }
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
