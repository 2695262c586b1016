package muster.cli.api;

import muster.cli.terminal.Action;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to an agent's Consul port. */
public abstract class ConsulCommand implements Action {
    @Mixin
    ConsulFlags port = new ConsulFlags();

    @Option(
            names = "-token",
            paramLabel = "SECRET",
            description = "An ACL token. Default: CONSUL_HTTP_TOKEN, or NOMAD_TOKEN.")
    @Nullable
    String token;

    @Mixin
    TlsFlags tls = new TlsFlags();

    @Override
    public final int run(Terminal terminal) {
        run(connect(terminal), terminal);
        return 0;
    }

    public final Api connect(Terminal terminal) {
        return port.connect(terminal, token, tls);
    }

    protected abstract void run(Api api, Terminal terminal);
}
