package muster.cli.terminal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import muster.hcl.source.Source;
import muster.persistence.IoFailures;

/** Reads the files that a user names, where {@code -} is standard input. */
public final class InputFiles {
    /** Above what any route accepts, so that the agent's own, exact limit is the one users meet. */
    private static final int MOST_BYTES = 32 << 20;

    private InputFiles() {}

    public static byte[] bytes(String name, Terminal terminal) {
        return bytes(name, terminal, MOST_BYTES);
    }

    public static byte[] bytes(String name, Terminal terminal, int most) {
        try (InputStream in = name.equals("-") ? terminal.in() : Files.newInputStream(Path.of(name))) {
            byte[] bytes = in.readNBytes(most + 1);
            if (bytes.length > most) {
                throw new CommandFailure("%s is larger than %d MiB".formatted(describe(name), most >> 20));
            }
            return bytes;
        } catch (IOException e) {
            throw new CommandFailure("cannot read %s: %s".formatted(describe(name), IoFailures.reason(e)), e);
        }
    }

    /** Text in any encoding that editors save it in. */
    public static Source source(String name, Terminal terminal) {
        return Source.decode(describe(name), bytes(name, terminal));
    }

    private static String describe(String name) {
        return name.equals("-") ? "standard input" : name;
    }

    /** For a file that may be empty, though that is more often what a failed command left behind. */
    public static Source expectingText(String name, Terminal terminal) {
        Source source = source(name, terminal);
        if (source.text().isBlank()) {
            terminal.warn(source.name() + " is empty");
        }
        return source;
    }
}
