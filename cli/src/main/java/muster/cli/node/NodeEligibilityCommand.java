package muster.cli.node;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "eligibility",
        description = "Allow or forbid new allocations on a node. Those that it has stay.",
        footer = {
            "",
            "Examples:",
            "  muster node eligibility -disable worker-3",
            "  muster node eligibility -enable -self"
        })
final class NodeEligibilityCommand extends ApiCommand {
    @Mixin
    NodeChoice choice = new NodeChoice();

    @Option(names = "-enable", description = "Allow them.")
    boolean enable;

    @Option(names = "-disable", description = "Forbid them.")
    boolean disable;

    @Override
    protected int run(Api api, Terminal terminal) {
        if (enable == disable) {
            throw new CommandFailure("give either -enable or -disable");
        }
        Lookup.Found node = choice.find(api);
        String eligibility = enable ? "eligible" : "ineligible";
        api.put(
                node.route().then("eligibility"),
                Json.object().put("NodeID", node.id()).put("Eligibility", eligibility));
        terminal.out().printf("Node \"%s\" is %s for scheduling%n", node.id(), eligibility);
        return 0;
    }
}
