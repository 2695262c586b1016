package muster.cli.operator;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = "Show who holds queries and streams on a server, and whose requests cost it the most.",
        footer = {"", "Example:", "  muster operator load"})
final class LoadCommand extends ReadCommand {
    private static final int BRIEF = 10;

    @Option(
            names = "-server-id",
            paramLabel = "NAME",
            description = "A server's name, or leader. Default: the one that is asked.")
    String server = "";

    record Load(String server, long held, List<Holder> holders, List<Cost> costs) {}

    record Holder(
            String caller,
            String tokenName,
            String address,
            long queries,
            long streams,
            SortedMap<String, Long> routes) {}

    record Cost(
            String caller,
            String tokenName,
            String address,
            String route,
            long requests,
            long refused,
            double seconds,
            long bytes,
            double share) {}

    @Override
    protected void show(Api api, Report report) {
        present(
                api.get(Route.of("agent", "load").with("server_id", server)),
                report,
                reply -> describe(reply.as(Load.class), report));
    }

    private static void describe(Load load, Report report) {
        int most = report.verbose() ? Integer.MAX_VALUE : BRIEF;
        report.line(Table.fields().field("Server", load.server()).field("Queries and Streams", load.held()));
        report.section(
                "Held Now",
                Table.of(load.holders().stream().limit(most).toList())
                        .column("Caller", holder -> named(holder.caller(), holder.tokenName()))
                        .column("Address", Holder::address)
                        .column("Queries", Holder::queries)
                        .column("Streams", Holder::streams)
                        .column(
                                "Mostly",
                                holder -> Collections.max(holder.routes().entrySet(), Map.Entry.comparingByValue())
                                        .getKey())
                        .or("None"));
        report.section(
                "Costliest in the Last One to Two Minutes",
                Table.of(load.costs().stream().limit(most).toList())
                        .column("Share", cost -> Math.round(100 * cost.share()) + "%")
                        .column("Caller", cost -> named(cost.caller(), cost.tokenName()))
                        .column("Address", Cost::address)
                        .column("Route", Cost::route)
                        .column("Requests", Cost::requests)
                        .column("Refused", Cost::refused)
                        .column("Seconds", cost -> String.format(Locale.ROOT, "%.2f", cost.seconds()))
                        .column("KiB", cost -> cost.bytes() >> 10)
                        .or("None"));
    }

    private static String named(String caller, String tokenName) {
        return tokenName.isEmpty() ? caller : "%s (%s)".formatted(caller, tokenName);
    }
}
