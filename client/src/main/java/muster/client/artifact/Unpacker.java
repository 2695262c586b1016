package muster.client.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muster.client.os.Folders;
import muster.client.task.hook.TaskFiles;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Unpacks an archive into an empty folder that only the agent can enter. Links are made last, so nothing is written through one. */
final class Unpacker {
    /** No set-user-ID bits: the agent may be root. */
    private static final int PERMISSION_BITS = 0b111_111_111;

    private static final int OWNER_BITS = 0b111_000_000;
    private static final int LONGEST_LINK = 4096;
    private static final int MOST_DEPTH = 200;

    private final Path root;
    private final Quota quota;
    private final int mostEntries;
    private final Map<Path, String> links = new LinkedHashMap<>();
    private int entries;

    Unpacker(Path root, Quota quota, int mostEntries) {
        this.root = root;
        this.quota = quota;
        this.mostEntries = mostEntries;
    }

    void unpack(Path archive, Packing packing) throws IOException {
        if (packing == Packing.ZIP) {
            unzip(archive);
        } else {
            try (InputStream file = new BufferedInputStream(Files.newInputStream(archive));
                    HeaderLimit content = new HeaderLimit(packing.decompress(file))) {
                untar(content);
            }
        }
        if (entries == 0) {
            throw new IOException("the archive is empty, or is no archive");
        }
        for (Map.Entry<Path, String> link : links.entrySet()) {
            // Every parent is a real folder by now, so a link in the place of one is refused here.
            Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
        }
    }

    private void untar(HeaderLimit content) throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(content, "UTF-8");
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            Path place = admit(entry.getName());
            if (entry.isDirectory()) {
                folder(place, entry.getMode());
            } else if (entry.isSymbolicLink()) {
                links.put(place, entry.getLinkName());
            } else if (entry.isLink()) {
                Files.deleteIfExists(place);
                Files.createLink(place, placeOf(entry.getLinkName()));
            } else if (!entry.isBlockDevice() && !entry.isCharacterDevice() && !entry.isFIFO()) {
                content.allow(entry.getSize());
                file(place, tar, entry.getMode(), entry.getLastModifiedTime());
            }
            content.allow(0);
        }
    }

    private void unzip(Path archive) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                Path place = admit(entry.getName());
                try (InputStream in = zip.getInputStream(entry)) {
                    if (entry.isDirectory()) {
                        folder(place, entry.getUnixMode());
                    } else if (entry.isUnixSymlink()) {
                        links.put(place, new String(in.readNBytes(LONGEST_LINK), UTF_8));
                    } else {
                        file(place, in, entry.getUnixMode(), entry.getLastModifiedTime());
                    }
                }
            }
        }
    }

    private Path admit(String name) throws IOException {
        count();
        Path place = placeOf(name);
        Path folder = root;
        for (int at = root.getNameCount(); at < place.getNameCount() - 1; at++) {
            folder = folder.resolve(place.getName(at));
            Folders.create(folder, Folders.READABLE);
        }
        return place;
    }

    private void count() throws IOException {
        quota.check(0);
        if (++entries > mostEntries && mostEntries > 0) {
            throw new IOException("the archive has more than %d files, the client's decompression_file_count_limit"
                    .formatted(mostEntries));
        }
    }

    private Path placeOf(String name) throws IOException {
        Path place = root.resolve("./" + name).normalize();
        if (List.of(name.split("/", -1)).contains("..")) {
            throw new IOException("the archive's entry \"%s\" escapes its folder".formatted(name));
        }
        if (place.getNameCount() - root.getNameCount() > MOST_DEPTH) {
            throw new IOException("the archive's folders nest more than %d deep".formatted(MOST_DEPTH));
        }
        return place;
    }

    private static void folder(Path place, int mode) throws IOException {
        Folders.create(place, Folders.READABLE);
        if ((mode & PERMISSION_BITS) != 0) {
            Files.setAttribute(place, "unix:mode", (mode & PERMISSION_BITS) | OWNER_BITS);
        }
    }

    private void file(Path place, InputStream content, int mode, @Nullable FileTime modified) throws IOException {
        if (Files.isDirectory(place)) {
            throw new IOException("the archive has a file and a folder named \"%s\"".formatted(root.relativize(place)));
        }
        quota.save(content, place);
        if (modified != null) {
            Files.setLastModifiedTime(place, modified);
        }
        Files.setAttribute(
                place, "unix:mode", (mode & PERMISSION_BITS) == 0 ? TaskFiles.USUAL_MODE : mode & PERMISSION_BITS);
    }
}
