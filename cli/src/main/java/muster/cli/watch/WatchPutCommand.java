package muster.cli.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        description = "Create or change a named watch. The same definition again changes nothing.",
        footer = {
            "",
            "Examples:",
            "  muster watch put -type allocations -job web -webhook http://127.0.0.1:9000/hook web",
            "  muster watch put -type keyprefix -prefix app/ settings"
        })
final class WatchPutCommand extends ApiCommand {
    @Parameters(paramLabel = "NAME", description = "The watch's name.")
    String name = "";

    @Option(names = "-type", required = true, paramLabel = "TYPE", description = TargetFlags.TYPES)
    String type = "";

    @Mixin
    TargetFlags target = new TargetFlags();

    @Option(names = "-webhook", paramLabel = "URL", description = "Where to POST each result.")
    String webhook = "";

    @Override
    protected int run(Api api, Terminal terminal) {
        ObjectNode definition = target.definition(type, api);
        if (!webhook.isEmpty()) {
            definition.putObject("Webhook").put("URL", webhook);
        }
        api.put(Route.of("watch", name), definition);
        terminal.out().printf("Stored watch \"%s\"%n", name);
        return 0;
    }
}
