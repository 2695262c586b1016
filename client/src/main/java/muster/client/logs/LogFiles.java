package muster.client.logs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import muster.client.os.Folders;

/** The numbered files that hold one stream of one task, such as {@code alloc/logs/web.stdout.0}. */
public record LogFiles(Path folder, String prefix) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    public static LogFiles of(Path folder, String task, String stream) {
        return new LogFiles(folder, task + "." + stream + ".");
    }

    public Path file(long number) {
        return folder.resolve(prefix + number);
    }

    /** The files present, by number. */
    public NavigableMap<Long, Path> list() throws IOException {
        NavigableMap<Long, Path> files = new TreeMap<>();
        for (Path file : Folders.list(folder)) {
            String name = file.getFileName().toString();
            if (name.startsWith(prefix)
                    && NUMBER.matcher(name.substring(prefix.length())).matches()) {
                files.put(Long.parseLong(name.substring(prefix.length())), file);
            }
        }
        return files;
    }
}
