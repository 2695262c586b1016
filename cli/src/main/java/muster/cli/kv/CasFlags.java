package muster.cli.kv;

import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make a write depend on what the key holds. */
final class CasFlags {
    @Option(names = "-cas", description = "Only if the key's modify index is still -modify-index.")
    boolean checked;

    @Option(
            names = "-modify-index",
            paramLabel = "N",
            description = "As 'kv get -detailed' prints it; 0 for a new key.")
    @Nullable
    Long index;

    Route guard(Route write) {
        if (checked != (index != null)) {
            throw new CommandFailure("-cas and -modify-index go together");
        }
        return write.with("cas", index);
    }
}
