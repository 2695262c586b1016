package muster.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/** Facts about the running copy of Muster. */
public final class Installation {
    private Installation() {}

    public static String version() {
        return requireNonNullElse(Installation.class.getPackage().getImplementationVersion(), "0.0.0-dev");
    }

    /** The launcher of this very build, for starting more processes. */
    public static Path launcher() {
        String home = System.getProperty("muster.home");
        if (home == null) {
            throw new CommandFailure("this command must be started through bin/muster");
        }
        return Path.of(home, "bin", "muster");
    }
}
