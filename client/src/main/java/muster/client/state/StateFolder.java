package muster.client.state;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import muster.client.os.Folders;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.schema.NewerFormatException;

/** The client's private folder, locked so that two agents cannot both manage its tasks. */
public final class StateFolder implements AutoCloseable {
    /** As far as {@code allocations/ID/runs/RUN/FILE}. */
    private static final int DEEPEST_FILE = 5;

    private static final int LABEL_BYTES = 40;

    private final Path root;
    private final FileChannel lock;

    public StateFolder(Path root) throws IOException {
        this.root = Folders.create(root, Folders.PRIVATE).toRealPath();
        refuseNewerFiles(this.root);
        lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!acquire()) {
            lock.close();
            throw new IOException(root + " is in use by another agent");
        }
    }

    /** Before anything is read for use, since state that cannot be read is discarded, and its tasks are killed. */
    private static void refuseNewerFiles(Path root) throws IOException {
        try {
            Files.walkFileTree(root, Set.of(), DEEPEST_FILE, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    // A lock is an empty file, which closing would release.
                    if (attributes.isRegularFile() && attributes.size() > 0) {
                        StateFile.FORMAT.refuseNewer(file.toString(), beginningOf(file));
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (NewerFormatException e) {
            throw new IOException(e.getMessage() + ". Nothing was changed: run that release here", e);
        }
    }

    /** Empty for a file that cannot be read, which whoever needs it will report. */
    private static String beginningOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(LABEL_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    private boolean acquire() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    public <T extends Record> StateFile<T> file(String name, Class<T> type) {
        return new StateFile<>(root.resolve(name), type);
    }

    /** Made on first use, and the same ever after. */
    public NodeCredentials credentials() throws IOException {
        StateFile<NodeCredentials> file = file("node", NodeCredentials.class);
        try {
            Optional<NodeCredentials> stored = file.read();
            if (stored.isPresent()) {
                return stored.get();
            }
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "; restore it, or remove it to join as a new node", e);
        }
        NodeCredentials made = new NodeCredentials(
                UUID.randomUUID().toString(), UUID.randomUUID().toString());
        file.writeDurably(made);
        return made;
    }

    /** Holds one folder for each allocation. */
    public Path allocations() throws IOException {
        return Folders.create(root.resolve("allocations"), Folders.PRIVATE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
