package muster.cli.api;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import muster.cli.terminal.Action;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;

/** A command that talks to an agent. */
public abstract class ApiCommand implements Action {
    @Mixin
    ApiFlags flags = new ApiFlags();

    @Override
    public final int run(Terminal terminal) {
        return run(connect(terminal), terminal);
    }

    public final Api connect(Terminal terminal) {
        return flags.connect(terminal);
    }

    /** For a command that may use either port: the other one, with the same token and certificates. */
    protected final Api connect(ConsulFlags port, Terminal terminal) {
        return port.connect(terminal, flags.token, flags.tls);
    }

    protected abstract int run(Api api, Terminal terminal);

    /** Those given of the flags that say where a command acts, for a command that is suggested next. */
    protected final List<String> destinationFlags() {
        return Stream.of(
                        Optional.ofNullable(flags.address).map("-address="::concat),
                        Optional.ofNullable(flags.region).map("-region="::concat),
                        namespaceFlag().map("-namespace="::concat))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The flag alone, whatever the environment says. */
    protected final Optional<String> namespaceFlag() {
        return Optional.ofNullable(flags.namespace);
    }
}
