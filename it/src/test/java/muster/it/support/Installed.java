package muster.it.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import muster.client.os.Mounts;

/** The jars of this build, laid out with the launcher as an installation is. */
public final class Installed {
    public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    public static final Path LAUNCHER = install();

    private Installed() {}

    private static Path install() {
        try {
            Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "muster home ");
            link(CHECKOUT.resolve("cli/target/lib"), home.resolve("lib"));
            link(CHECKOUT.resolve("persistence/cassandra/target/lib"), home.resolve("lib/cassandra"));
            Path launcher = Files.createDirectories(home.resolve("bin")).resolve("muster");
            Files.copy(CHECKOUT.resolve("bin/muster"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
            archiveClasses(home);
            return launcher;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot install the build: run these tests with mvn verify", e);
        }
    }

    private static void link(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.list(from)) {
            for (Path jar : files.filter(Files::isRegularFile).toList()) {
                Files.createLink(to.resolve(jar.getFileName()), jar);
            }
        }
    }

    /** As the launcher does after a build. */
    private static void archiveClasses(Path home) throws IOException {
        Path script = home.resolve("bin/muster-archive-classes");
        Files.copy(CHECKOUT.resolve("bin/muster-archive-classes"), script, StandardCopyOption.COPY_ATTRIBUTES);
        Path log = home.resolve("rehearsal.log");
        Process archiving = new ProcessBuilder(script.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (archiving.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(Files.readString(log));
        }
    }

    /** A new folder under {@code target}, where logs can be read after a failure. */
    public static Path scratch(String name) {
        try {
            Path folder = Files.createTempDirectory(
                    Files.createDirectories(Path.of("target/runs").toAbsolutePath()), name + "-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> unmountBelow(folder)));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A killed client leaves its tasks' secrets mounted, which would keep {@code target} from being removed. */
    private static void unmountBelow(Path folder) {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/mounts"))) {
                Path mount = Path.of(line.split(" ", -1)[1].replace("\\040", " "));
                if (mount.startsWith(folder)) {
                    Mounts.detach(mount);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
