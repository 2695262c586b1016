package muster.cli.api;

import java.util.Optional;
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

    /** The flag alone, whatever the environment says. */
    protected final Optional<String> namespaceFlag() {
        return Optional.ofNullable(flags.namespace);
    }
}
