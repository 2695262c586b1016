package muster.cli.variable;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ListFlags;
import muster.cli.api.PastFlag;
import muster.cli.api.Reply;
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

    @Mixin
    PastFlag past = new PastFlag();

    @Mixin
    ListFlags listing = new ListFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        Reply page = past.applyTo(api).get(listing.narrow(Route.of("vars").with("prefix", prefix)));
        output.print(page.json(), terminal);
        ListFlags.pointToNextPage(page, terminal);
        return 0;
    }
}
