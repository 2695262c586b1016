package muster.client.cgroup;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.client.os.SystemFiles;

/** Reads and writes the files of a cgroup. */
final class ControlFiles {
    private ControlFiles() {}

    /** Empty if absent. */
    static String read(Path file) {
        return SystemFiles.read(file.toString()).orElse("").strip();
    }

    /** The sum of some lines of a file of names and numbers. One that is absent counts as zero. */
    static long sum(Path file, String... names) {
        Map<String, String> table = SystemFiles.table(file.toString(), ' ');
        return Stream.of(names)
                .mapToLong(name -> Long.parseLong(table.getOrDefault(name, "0")))
                .sum();
    }

    static void write(Path file, Object value) throws IOException {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write(value.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new IOException("cannot write " + value + " to " + file + ": " + e.getMessage(), e);
        }
    }

    /** For a file that depends on how the kernel was built. */
    static void writeIfPresent(Path file, Object value) throws IOException {
        if (Files.exists(file)) {
            write(file, value);
        }
    }

    /** A cgroup and all below it, each before its parent. */
    static List<Path> tree(Path top) {
        List<Path> folders = new ArrayList<>();
        if (hasChildren(top)) {
            for (File child : requireNonNullElse(top.toFile().listFiles(File::isDirectory), new File[0])) {
                folders.addAll(tree(child.toPath()));
            }
        }
        folders.add(top);
        return folders;
    }

    /** A folder has two links, and one more for each folder in it. This spares a look at dozens of files. */
    private static boolean hasChildren(Path folder) {
        try {
            return (int) Files.getAttribute(folder, "unix:nlink") != 2;
        } catch (IOException e) {
            return false;
        }
    }
}
