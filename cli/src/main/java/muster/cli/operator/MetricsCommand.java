package muster.cli.operator;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "metrics",
        description = "Print an agent's metrics.",
        footer = {"", "Example:", "  muster operator metrics -format prometheus"})
final class MetricsCommand extends ApiCommand {
    @Option(names = "-format", paramLabel = "FORMAT", description = "json, which is the default, or prometheus.")
    String format = "";

    @Option(
            names = {"-json", "-pretty"},
            description = "Indent the JSON.")
    boolean pretty;

    @Override
    protected int run(Api api, Terminal terminal) {
        if (pretty && !format.equals("prometheus")) {
            terminal.out()
                    .println(Json.pretty(
                            api.get(Route.of("metrics").with("format", format)).json()));
        } else {
            OperatorApiCommand.copy(api, "GET", Route.of("metrics").with("format", format), null, terminal.out());
        }
        return 0;
    }
}
