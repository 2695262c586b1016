package muster.hcl.function;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import muster.hcl.value.ValueException;

/** Permission for file functions to read this machine's files. The command line grants it; a server never does. */
public record FileAccess(Path base, Path home) {
    /** Relative paths start at {@code base}. For a job file that is the working directory, as in Nomad. */
    public static FileAccess under(Path base) {
        return new FileAccess(
                base, Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"))));
    }

    String expandHome(String path) {
        if (!path.startsWith("~")) {
            return path;
        }
        if (path.length() > 1 && path.charAt(1) != '/') {
            throw new ValueException("Another user's home directory cannot be expanded.");
        }
        return Path.of(home.toString(), path.substring(1)).normalize().toString();
    }

    Path resolve(String path) {
        return base.resolve(expandHome(path)).normalize();
    }
}
