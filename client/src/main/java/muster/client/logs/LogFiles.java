package muster.client.logs;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The numbered files that hold one stream of one task, such as {@code alloc/logs/web.stdout.0}. */
public record LogFiles(Path folder, String prefix) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
    /** A task can make files of such names too. */
    private static final int MOST_LISTED = 100_000;
    /** A pump that starts anew begins a new file, however short the last one is. */
    private static final int MOST_SHORT_FILES = 10;

    public static LogFiles of(Path folder, String task, String stream) {
        return new LogFiles(folder, task + "." + stream + ".");
    }

    public Path file(long number) {
        return folder.resolve(prefix + number);
    }

    /** The sizes of the regular files present, by number. */
    public NavigableMap<Long, Long> sizes() throws IOException {
        NavigableMap<Long, Long> sizes = new TreeMap<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path file : entries) {
                String name = file.getFileName().toString();
                if (name.startsWith(prefix)
                        && NUMBER.matcher(name.substring(prefix.length())).matches()
                        && sizes.size() < MOST_LISTED) {
                    measure(file, Long.parseLong(name.substring(prefix.length())), sizes);
                }
            }
        } catch (NoSuchFileException e) {
            sizes.clear();
        }
        return sizes;
    }

    private static void measure(Path file, long number, NavigableMap<Long, Long> sizes) throws IOException {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (found.isRegularFile()) {
                sizes.put(number, found.size());
            }
        } catch (NoSuchFileException rotatedAway) {
            sizes.remove(number);
        }
    }

    /** Removes the oldest files beyond the limit. Short ones count by their bytes, so they push no output out early. */
    void trim(long newest, TaskLogs.Rotation rotation) throws IOException {
        NavigableMap<Long, Long> closed = sizes().headMap(newest, false);
        long bytes = closed.values().stream().mapToLong(Long::longValue).sum();
        while (bytes / rotation.fileBytes() >= rotation.files()
                || closed.size() >= (long) rotation.files() + MOST_SHORT_FILES) {
            Map.Entry<Long, Long> oldest = closed.pollFirstEntry();
            Files.deleteIfExists(file(oldest.getKey()));
            bytes -= oldest.getValue();
        }
    }
}
