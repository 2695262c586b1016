package muster.cli.watch;

import muster.cli.api.Api;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        description = "List the named watches and how their deliveries stand.",
        footer = {"", "Example:", "  muster watch list"})
final class WatchListCommand extends StateCommand {
    record Listed(
            String name,
            String type,
            String job,
            String node,
            String key,
            String prefix,
            String service,
            String event,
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
                        .column(
                                "Of",
                                watch -> watch.job()
                                        + report.id(watch.node())
                                        + watch.key()
                                        + watch.prefix()
                                        + watch.service()
                                        + watch.event())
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
