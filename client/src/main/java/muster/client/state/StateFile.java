package muster.client.state;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.FormatLabel;
import muster.protocol.schema.NewerFormatException;

/**
 * One record on disk, as a line that names the format followed by JSON. It is replaced by a rename, so a reader finds
 * the old record or the new one wherever the agent was killed.
 */
public record StateFile<T extends Record>(Path path, Class<T> type) {
    static final FormatLabel FORMAT = new FormatLabel("muster-client-state", 1);

    /** Empty if there is no file. Throws {@link IOException} if it is damaged, and {@link NewerFormatException} if it is a later release's. */
    public Optional<T> read() throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        String[] parts = new String(Files.readAllBytes(path), StandardCharsets.UTF_8).split("\n", 2);
        FORMAT.refuseNewer(path.toString(), parts[0]);
        if (parts.length < 2 || !parts[0].strip().equals(FORMAT.toString())) {
            throw new IOException(path + " is damaged: its first line is not \"" + FORMAT + "\"");
        }
        try {
            return Optional.of(WireJson.PLAIN.read(parts[1].getBytes(StandardCharsets.UTF_8), type));
        } catch (IllegalArgumentException e) {
            throw new IOException(path + " is damaged: " + e.getMessage(), e);
        }
    }

    /** Survives the agent's death, though not necessarily the machine's. */
    public void write(T value) throws IOException {
        Files.move(draftOf(value), path, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Survives a loss of power too: the content is on disk before the name leads to it. */
    public void writeDurably(T value) throws IOException {
        Path draft = draftOf(value);
        sync(draft);
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        sync(path.resolveSibling("."));
    }

    private Path draftOf(T value) throws IOException {
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        try (OutputStream out = Files.newOutputStream(draft)) {
            out.write((FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
            out.write(WireJson.PLAIN.write(value));
        }
        return draft;
    }

    private static void sync(Path written) throws IOException {
        try (FileChannel channel = FileChannel.open(written)) {
            channel.force(true);
        }
    }
}
