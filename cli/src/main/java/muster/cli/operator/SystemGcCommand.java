package muster.cli.operator;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "gc",
        description =
                "Forget finished jobs, evaluations, allocations, deployments and down nodes now. The journal keeps their history.",
        footer = {"", "Example:", "  muster system gc"})
final class SystemGcCommand extends ApiCommand {
    @Override
    protected int run(Api api, Terminal terminal) {
        api.put(Route.of("system", "gc"), Json.object());
        return 0;
    }
}
