package muster.cli.operator;

import com.fasterxml.jackson.databind.JsonNode;
import muster.cli.api.Api;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import picocli.CommandLine.Command;

@Command(
        name = "agent-info",
        description = "Show what an agent says of itself.",
        footer = {"", "Example:", "  muster agent-info -address 10.0.0.7:4646"})
public final class AgentInfoCommand extends ReadCommand {
    @Override
    protected void show(Api api, Report report) {
        present(api.get(Route.of("agent", "self")), report, reply -> {
            JsonNode config = reply.json().path("config");
            report.line(Table.fields()
                    .field("Name", config.path("NodeName").asText())
                    .field("Region", config.path("Region").asText())
                    .field("Datacenter", config.path("Datacenter").asText())
                    .field("Version", config.path("Version").path("Version").asText()));
            reply.json().path("stats").forEachEntry((part, stats) -> report.section(part, fields(stats)));
        });
    }

    static Table fields(JsonNode object) {
        Table table = Table.fields();
        object.forEachEntry((name, value) -> table.optionalField(name, value.asText()));
        return table;
    }
}
