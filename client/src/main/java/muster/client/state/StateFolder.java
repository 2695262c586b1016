package muster.client.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import muster.client.os.Folders;
import muster.protocol.rpc.NodeCredentials;

/** The client's private folder, locked so that two agents cannot both manage its tasks. */
public final class StateFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    public StateFolder(Path root) throws IOException {
        this.root = Folders.create(root, Folders.PRIVATE).toRealPath();
        lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!acquire()) {
            lock.close();
            throw new IOException(root + " is in use by another agent");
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
