package muster.cli.api;

import java.time.Instant;
import muster.cli.audit.Moments;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that turns a read to the past. */
public final class PastFlag {
    @Option(names = "-at", paramLabel = "MOMENT", description = "As it was then: " + Moments.FORMS + ".")
    @Nullable
    String moment;

    /** An age is worked out once, so that all of a command's reads see the same state. */
    public Api applyTo(Api api) {
        return moment == null ? api : api.with("at", Moments.at(moment, Instant.now()));
    }

    public boolean isGiven() {
        return moment != null;
    }

    /** For a flag that makes sense only for the present. */
    public void refuseWith(boolean given, String flag) {
        if (given && moment != null) {
            throw new CommandFailure(flag + " is about the present, so it cannot go with -at");
        }
    }
}
