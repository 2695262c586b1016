package muster.cli.tls;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.persistence.IoFailures;
import picocli.CommandLine.Option;

/** Where a certificate and its key are written. */
final class PairFlags {
    private static final int MOST_DAYS = 36_500;

    @Option(names = "-dir", paramLabel = "DIR", description = "The folder of the files. Default: the working folder.")
    Path folder = Path.of("");

    static Duration life(int days) {
        if (days < 1 || days > MOST_DAYS) {
            throw new CommandFailure("-days must be from 1 to " + MOST_DAYS);
        }
        return Duration.ofDays(days);
    }

    /** Replaces no file, since a lost authority's key cannot be made again. */
    void write(String stem, Issuer.Issued issued, Terminal terminal) {
        Path certificate = folder.resolve(stem + ".pem");
        Path key = folder.resolve(stem + "-key.pem");
        for (Path file : List.of(certificate, key)) {
            if (Files.exists(file)) {
                throw new CommandFailure(file + " exists already: move it away first");
            }
        }
        create(key, issued.key(), "rw-------");
        create(certificate, issued.certificate(), "rw-r--r--");
        terminal.out().printf("==> Certificate saved to %s%n==> Key saved to %s%n", certificate, key);
    }

    private static void create(Path file, String text, String permissions) {
        try {
            Files.writeString(
                    Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))),
                    text);
        } catch (IOException e) {
            throw new CommandFailure("cannot write %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
    }
}
