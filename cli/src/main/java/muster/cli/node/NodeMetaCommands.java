package muster.cli.node;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Screen;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "meta",
        description = "Read and change a node's metadata while it runs.",
        subcommands = {NodeMetaCommands.Apply.class, NodeMetaCommands.Read.class})
final class NodeMetaCommands {
    private static final String NODE = "A node's id, the start of it, or its name. Default: the agent's own.";

    private static Route route(Api api, String node) {
        return Route.of("client", "metadata")
                .with("node_id", node.isEmpty() ? "" : Lookup.node(api, node).id());
    }

    @Command(
            name = "read",
            description = "Show a node's metadata, and where it comes from.",
            footer = {"", "Example:", "  muster node meta read -node-id worker-3"})
    static final class Read extends ReadCommand {
        @Option(names = "-node-id", paramLabel = "NODE", description = NODE)
        String node = "";

        @Override
        protected void show(Api api, Report report) {
            present(api.get(route(api, node)), report, reply -> {
                report.line(report.screen().paint(Screen.Style.BOLD, "All Meta"));
                report.line(fields(reply.json().path("Meta")));
                report.section("Dynamic Meta", fields(reply.json().path("Dynamic")));
                report.section("Static Meta", fields(reply.json().path("Static")));
            });
        }

        private static Table fields(JsonNode meta) {
            Table table = Table.fields();
            meta.forEachEntry((key, value) -> table.field(key, value.asText("<unset>")));
            return table;
        }
    }

    @Command(
            name = "apply",
            description = "Set or unset keys of a node's metadata.",
            footer = {"", "Example:", "  muster node meta apply -node-id worker-3 -unset old rack=r7"})
    static final class Apply extends ApiCommand {
        @Parameters(paramLabel = "KEY=VALUE", description = "What to set.")
        Map<String, String> values = new TreeMap<>();

        @Option(names = "-node-id", paramLabel = "NODE", description = NODE)
        String node = "";

        @Option(names = "-unset", paramLabel = "KEY", split = ",", description = "What to remove.")
        List<String> unset = new ArrayList<>();

        @Override
        protected int run(Api api, Terminal terminal) {
            ObjectNode meta = Json.object();
            unset.forEach(meta::putNull);
            values.forEach(meta::put);
            if (meta.isEmpty()) {
                throw new CommandFailure("give a KEY=VALUE or -unset");
            }
            api.put(route(api, node), Json.object().set("Meta", meta));
            return 0;
        }
    }
}
