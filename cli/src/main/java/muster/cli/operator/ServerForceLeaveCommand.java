package muster.cli.operator;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "force-leave",
        description = "Forget a dead server of this or another region now. One that is running comes back.",
        footer = {"", "Example:", "  muster server force-leave server-3.global"})
final class ServerForceLeaveCommand extends ApiCommand {
    @Parameters(paramLabel = "NAME", description = "As 'server members' lists it.")
    String name = "";

    @Option(names = "-prune", description = "Accepted for Nomad's sake: the server is always taken off the list.")
    boolean prune;

    @Override
    protected int run(Api api, Terminal terminal) {
        api.put(Route.of("agent", "force-leave").with("node", name), Json.object());
        return 0;
    }
}
