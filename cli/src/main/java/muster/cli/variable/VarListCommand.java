package muster.cli.variable;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List variables, without their items.",
        footer = {"", "Example:", "  muster var list -out terse app/"})
final class VarListCommand extends ApiCommand {
    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "Only paths that start with this.")
    String prefix = "";

    @Mixin
    OutputFlags output = new OutputFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        output.print(api.get(Route.of("vars").with("prefix", prefix)).json(), terminal);
        return 0;
    }
}
