package muster.client.os;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the kernel's small files, any of which may be absent or vanish while it is read. */
public final class SystemFiles {
    private static final List<String> TOOL_FOLDERS =
            List.of("/usr/bin", "/bin", "/usr/sbin", "/sbin", "/run/current-system/sw/bin");

    private SystemFiles() {}

    public static Optional<String> read(String path) {
        try (InputStream in = new FileInputStream(path)) {
            // readAllBytes trusts the file's size, which these files do not know.
            ByteArrayOutputStream content = new ByteArrayOutputStream(512);
            byte[] buffer = new byte[1024];
            for (int count; (count = in.read(buffer)) > 0; ) {
                content.write(buffer, 0, count);
            }
            return Optional.of(content.toString(StandardCharsets.UTF_8));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The lines of the form {@code key SEPARATOR value}. Of a repeated key, the first counts. */
    public static Map<String, String> table(String path, char separator) {
        Map<String, String> values = new HashMap<>();
        read(path).orElse("").lines().forEach(line -> {
            int at = line.indexOf(separator);
            if (at > 0) {
                values.putIfAbsent(
                        line.substring(0, at).strip(), line.substring(at + 1).strip());
            }
        });
        return values;
    }

    /** A value of a {@link #table} that is written like {@code 1024 kB}; 0 if absent. */
    public static long bytes(Map<String, String> table, String key) {
        return Long.parseLong(table.getOrDefault(key, "0").replace(" kB", "")) * 1024;
    }

    /** A program of the operating system, wherever the agent's {@code PATH} may point. */
    public static Optional<Path> tool(String name) {
        return TOOL_FOLDERS.stream()
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static String requiredTool(String name) throws IOException {
        return tool(name)
                .orElseThrow(() -> new IOException("the program " + name + " is not installed"))
                .toString();
    }
}
