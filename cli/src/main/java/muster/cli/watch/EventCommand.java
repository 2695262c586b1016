package muster.cli.watch;

import java.nio.charset.StandardCharsets;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "event",
        description = "Fire an event, for watches of the type event.",
        footer = {"", "Example:", "  muster event -name deploy -service web v42"})
public final class EventCommand extends ConsulCommand {
    @Parameters(arity = "0..1", paramLabel = "PAYLOAD", description = "Text for the handlers.")
    String payload = "";

    @Option(names = "-name", required = true, paramLabel = "NAME", description = "The event's name.")
    String name = "";

    @Option(names = "-node", paramLabel = "REGEX", description = "Only for nodes whose names match.")
    String node = "";

    @Option(names = "-service", paramLabel = "REGEX", description = "Only for nodes with a service that matches.")
    String service = "";

    @Option(names = "-tag", paramLabel = "REGEX", description = "Only where that service has a tag that matches.")
    String tag = "";

    @Override
    protected void run(Api api, Terminal terminal) {
        Route route = Route.of("event", "fire", name)
                .with("node", node)
                .with("service", service)
                .with("tag", tag);
        terminal.out()
                .println("Event ID: "
                        + api.put(route, payload.getBytes(StandardCharsets.UTF_8))
                                .json()
                                .path("ID")
                                .asText());
    }
}
