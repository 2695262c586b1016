package muster.cli.watch;

import muster.cli.api.Api;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the named watches and how their deliveries stand.")
final class WatchListCommand extends ReadCommand {
    record Listed(
            String name,
            String type,
            String job,
            String node,
            @Nullable Hook webhook,
            long deliveredIndex,
            String lastError) {}

    record Hook(String url) {}

    @Override
    protected void show(Api api, Report report) {
        present(
                api.get(Route.of("watches")),
                report,
                reply -> report.line(Table.of(reply.asList(Listed.class))
                        .column("Name", Listed::name)
                        .column("Type", Listed::type)
                        .column("Of", watch -> watch.job() + report.id(watch.node()))
                        .column(
                                "Webhook",
                                watch -> watch.webhook() == null
                                        ? ""
                                        : watch.webhook().url())
                        .column("Delivered Index", Listed::deliveredIndex)
                        .column("Last Error", Listed::lastError)
                        .or("No watches")));
    }
}
