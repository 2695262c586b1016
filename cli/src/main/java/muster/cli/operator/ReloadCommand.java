package muster.cli.operator;

import java.net.ConnectException;
import muster.cli.api.Api;
import muster.cli.api.ApiFailure;
import muster.cli.api.ConsulCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "reload",
        description =
                "Have an agent read its configuration again and apply what changed. Fails, saying why, if it is refused.",
        footer = {"", "Example:", "  muster reload -http-addr 127.0.0.1:8500"})
public final class ReloadCommand extends ConsulCommand {
    @Override
    protected void run(Api api, Terminal terminal) {
        try {
            api.put(Route.of("agent", "reload"), Json.object());
        } catch (ApiFailure e) {
            if (e.getCause() instanceof ConnectException) {
                throw new CommandFailure(
                        "no agent's Consul port answers at %s. Set -consul-address or CONSUL_HTTP_ADDR, or send the agent SIGHUP."
                                .formatted(api.base()),
                        e);
            }
            throw e;
        }
        terminal.out().println("Reloaded the configuration");
    }
}
