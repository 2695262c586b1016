package muster.persistence.keys;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.persistence.IoFailures;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.FormatLabel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keys that one server holds, a file each: the format's label, the key and a checksum. A key is usable only once it is synced to disk. */
public final class Keystore implements KeySource {
    private static final Logger LOG = LoggerFactory.getLogger(Keystore.class);
    private static final FormatLabel FORMAT = new FormatLabel("muster-key", 1);
    private static final String SUFFIX = ".key";

    private final Path folder;
    private final Map<String, RootKey> held = new ConcurrentHashMap<>();
    private volatile String sought = "";

    /** Creates the folder if it must. Blocks. */
    public Keystore(Path folder) throws IOException {
        this.folder = Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        read(problem -> LOG.error("{}", problem));
    }

    /** Takes up the files that an operator has copied in since. Blocks. */
    public void rescan() throws IOException {
        read(problem -> LOG.debug("{}", problem));
    }

    /** A damaged file counts as missing, so that a peer's copy replaces it. A later release's file must not be. */
    private synchronized void read(Consumer<String> complain) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(SUFFIX)).toList()) {
                String id = file.getFileName().toString().replace(SUFFIX, "");
                try {
                    held.putIfAbsent(id, parse(id, file));
                } catch (IllegalArgumentException e) {
                    complain.accept("the key file %s is damaged: %s".formatted(file, e.getMessage()));
                }
            }
        }
    }

    private static RootKey parse(String id, Path file) throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
        FORMAT.refuseNewer("the key file " + file, text);
        String[] words = text.split("\\s+", -1);
        if (words.length != 4 || !FORMAT.toString().equals(words[0] + " " + words[1])) {
            throw new IllegalArgumentException("it is not \"%s\", a key and a checksum".formatted(FORMAT));
        }
        RootKey key = new RootKey(id, Bytes.fromBase64(words[2]));
        if (!words[3].equals(checksum(key))) {
            throw new IllegalArgumentException("it does not match its checksum");
        }
        return key;
    }

    private static String checksum(RootKey key) {
        return Bytes.sha256(Bytes.utf8(key.id()), key.material()).toBase64();
    }

    @Override
    public RootKey find(String id) {
        RootKey key = held.get(id);
        if (key == null) {
            sought = id;
            throw new MissingKeyException(id, folder);
        }
        return key;
    }

    public boolean holds(String id) {
        return held.containsKey(id);
    }

    /** Whether the key that was last looked for in vain is still missing. */
    public boolean isSeeking() {
        String id = sought;
        return !id.isEmpty() && !holds(id);
    }

    public List<RootKey> all() {
        return List.copyOf(held.values());
    }

    /** Blocks, unless the key is held already. */
    public synchronized void add(RootKey key) {
        if (holds(key.id())) {
            return;
        }
        Path draft = folder.resolve(key.id() + ".tmp");
        try {
            Files.deleteIfExists(draft);
            Files.createFile(draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(
                    draft,
                    FORMAT + "\n" + key.material().toBase64() + " " + checksum(key) + "\n",
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            Files.move(draft, folder.resolve(key.id() + SUFFIX), StandardCopyOption.ATOMIC_MOVE);
            sync(folder);
            sync(requireNonNull(folder.toAbsolutePath().getParent()));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot keep a key in %s: %s".formatted(folder, IoFailures.reason(e)), e);
        }
        held.put(key.id(), key);
    }

    /** Blocks. */
    public synchronized void destroy(String id) {
        try {
            Files.deleteIfExists(folder.resolve(id + SUFFIX));
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot remove a key from %s: %s".formatted(folder, IoFailures.reason(e)), e);
        }
        held.remove(id);
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
