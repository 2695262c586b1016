package muster.cli.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.FormatFlags;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "maint",
        description =
                "Take an agent's node, or one of its services, out of discovery for a while. With no flag, list what is out.",
        footer = {
            "",
            "Examples:",
            "  muster maint -enable -service db -reason 'new disk'",
            "  muster maint -disable -service db"
        })
public final class MaintCommand extends ConsulCommand {
    @Option(names = "-enable", description = "Start maintenance.")
    boolean enable;

    @Option(names = "-disable", description = "End it.")
    boolean disable;

    @Option(names = "-service", paramLabel = "ID", description = "This service, and not the whole node.")
    String service = "";

    @Option(names = "-reason", paramLabel = "TEXT", description = "Why, for those who read the check.")
    String reason = "";

    @Mixin
    FormatFlags format = new FormatFlags();

    record Check(String checkId, String node, String serviceId, String notes) {}

    @Override
    protected void run(Api api, Terminal terminal) {
        if ((enable && disable) || (!enable && !reason.isEmpty()) || (!enable && !disable && !service.isEmpty())) {
            throw new CommandFailure("give one of -enable and -disable; -reason goes only with -enable");
        }
        if (!enable && !disable) {
            list(api, format.report(terminal, false));
            return;
        }
        Route route = service.isEmpty()
                ? Route.of("agent", "maintenance")
                : Route.of("agent", "service", "maintenance", service);
        api.put(route.with("enable", enable).with("reason", reason), Json.object());
        terminal.out()
                .printf(
                        "%s maintenance is now %s%n",
                        service.isEmpty() ? "Node" : "Service", enable ? "enabled" : "disabled");
    }

    private void list(Api api, Report report) {
        List<JsonNode> checks = api.get(Route.of("agent", "checks"))
                .json()
                .valueStream()
                .filter(check -> check.path("CheckID").asText().matches("(?s)_(node|service)_maintenance.*"))
                .toList();
        format.present(
                new Reply(Json.tree(checks), 0, ""),
                report,
                reply -> report.line(Table.of(reply.asList(Check.class))
                        .column("Node", Check::node)
                        .column("Service", Check::serviceId)
                        .column("Reason", Check::notes)
                        .or("Nothing on this agent is in maintenance")));
    }
}
