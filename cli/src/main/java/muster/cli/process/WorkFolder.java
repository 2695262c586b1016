package muster.cli.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.persistence.IoFailures;
import muster.persistence.embedded.Preflight;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A data folder that this process has to itself. A temporary one is removed at the end. */
public final class WorkFolder implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(WorkFolder.class);
    private static final String LOCK = "muster.lock";

    private final Path path;
    private final boolean temporary;
    private final FileChannel lock;

    private WorkFolder(Path path, boolean temporary, FileChannel lock) {
        this.path = path;
        this.temporary = temporary;
        this.lock = lock;
    }

    /** Takes the chosen folder, or makes a temporary one. */
    public static WorkFolder claim(Optional<Path> chosen) {
        Path path = chosen.map(Path::toAbsolutePath).orElseGet(WorkFolder::makeTemporary);
        Preflight.folderProblem(path.resolve(LOCK)).ifPresent(problem -> {
            throw new CommandFailure(problem);
        });
        try {
            FileChannel lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new CommandFailure(path + " is in use by another process");
            }
            return new WorkFolder(path, chosen.isEmpty(), lock);
        } catch (IOException e) {
            throw new CommandFailure("cannot lock %s: %s".formatted(path, IoFailures.reason(e)), e);
        }
    }

    public Path path() {
        return path;
    }

    public boolean isTemporary() {
        return temporary;
    }

    @Override
    public String toString() {
        return path + (temporary ? " (removed on exit)" : "");
    }

    @Override
    public void close() {
        try {
            lock.close();
            if (temporary) {
                remove();
            }
        } catch (IOException | UncheckedIOException e) {
            log.warn("Could not clean up {}: {}", path, e.getMessage());
        }
    }

    private void remove() throws IOException {
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    private static Path makeTemporary() {
        try {
            // Others may pass through, since a task that runs as another user must reach its folder.
            return Files.createTempDirectory(
                    "muster-", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
        } catch (IOException e) {
            throw new CommandFailure("cannot make a temporary folder: " + IoFailures.reason(e), e);
        }
    }
}
