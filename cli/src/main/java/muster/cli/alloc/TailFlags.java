package muster.cli.alloc;

import static java.util.Objects.requireNonNullElse;

import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where in a log or a file to start. */
final class TailFlags {
    private static final int DEFAULT_LINES = 10;

    @Option(names = "-tail", description = "Start near the end: 10 lines before it, unless -n or -c says otherwise.")
    boolean tail;

    @Option(names = "-n", paramLabel = "LINES", description = "Start this many lines before the end.")
    @Nullable
    Integer lines;

    @Option(names = "-c", paramLabel = "BYTES", description = "Start this many bytes before the end.")
    @Nullable
    Long bytes;

    RemoteText.Start start() {
        if (lines != null && bytes != null) {
            throw new CommandFailure("give -n or -c, not both");
        }
        if ((lines != null && lines < 0) || (bytes != null && bytes < 0)) {
            throw new CommandFailure("-n and -c cannot be negative");
        }
        if (bytes != null) {
            return new RemoteText.LastBytes(bytes);
        }
        return tail || lines != null
                ? new RemoteText.LastLines(requireNonNullElse(lines, DEFAULT_LINES))
                : new RemoteText.Beginning();
    }
}
