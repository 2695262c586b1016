package muster.cli.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        description = "Create or change a named watch. The same definition again changes nothing.",
        footer = {
            "",
            "Example:",
            "  muster watch put -type allocations -job web -webhook http://127.0.0.1:9000/hook web"
        })
final class WatchPutCommand extends ApiCommand {
    @Parameters(paramLabel = "NAME", description = "The watch's name.")
    String name = "";

    @Option(
            names = "-type",
            required = true,
            paramLabel = "TYPE",
            description = "jobs, clients, job, deployments or allocations.")
    String type = "";

    @Option(names = "-job", paramLabel = "ID", description = "The job, for job, deployments and allocations.")
    String job = "";

    @Option(names = "-node", paramLabel = "ID", description = "The node or the start of its id, for allocations.")
    String node = "";

    @Option(names = "-webhook", paramLabel = "URL", description = "Where to POST each result.")
    String webhook = "";

    @Override
    protected int run(Api api, Terminal terminal) {
        ObjectNode definition = Json.object().put("Type", type);
        if (!job.isEmpty()) {
            definition.put("Job", job);
        }
        if (!node.isEmpty()) {
            definition.put("Node", Lookup.byUuid(api, "node", node).id());
        }
        if (!webhook.isEmpty()) {
            definition.putObject("Webhook").put("URL", webhook);
        }
        api.put(Route.of("watch", name), definition);
        terminal.out().printf("Stored watch \"%s\"%n", name);
        return 0;
    }
}
