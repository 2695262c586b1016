package muster.cli.operator;

import java.net.ConnectException;
import java.util.Optional;
import muster.cli.api.Api;
import muster.cli.api.ApiFailure;
import muster.cli.api.ApiFlags;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.api.TlsFlags;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reload",
        description =
                "Have an agent read its configuration again and apply what changed. Fails, saying why, if it is refused.")
public final class ReloadCommand implements Action {
    private static final String USUAL_ADDRESS = "http://127.0.0.1:8500";

    @Option(
            names = {"-consul-address", "-http-addr"},
            paramLabel = "URL",
            description = "The agent's Consul port. Default: CONSUL_HTTP_ADDR, or " + USUAL_ADDRESS + ".")
    @Nullable
    String address;

    @Option(
            names = "-token",
            paramLabel = "SECRET",
            description = "An ACL token. Default: CONSUL_HTTP_TOKEN, or NOMAD_TOKEN.")
    @Nullable
    String token;

    @Mixin
    TlsFlags tls = new TlsFlags();

    @Override
    public int run(Terminal terminal) {
        String base = ApiFlags.base(Optional.ofNullable(address)
                .or(() -> terminal.variable("CONSUL_HTTP_ADDR"))
                .orElse(USUAL_ADDRESS)
                .strip());
        String secret = Optional.ofNullable(token)
                .or(() -> terminal.variable("CONSUL_HTTP_TOKEN"))
                .or(() -> terminal.variable("NOMAD_TOKEN"))
                .orElse("")
                .strip();
        try {
            new Api(base, "", "", ApiFlags.checkedToken(secret), base.startsWith("https:") ? tls.load(terminal) : null)
                    .put(Route.of("agent", "reload"), Json.object());
        } catch (ApiFailure e) {
            if (e.getCause() instanceof ConnectException) {
                throw new CommandFailure(
                        "no agent's Consul port answers at %s. Set -consul-address or CONSUL_HTTP_ADDR, or send the agent SIGHUP."
                                .formatted(base),
                        e);
            }
            throw e;
        }
        terminal.out().println("Reloaded the configuration");
        return 0;
    }
}
