package muster.cli.catalog;

import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "service",
        description = "List the services of jobs that have provider = \"nomad\". For the others, see 'catalog'.",
        subcommands = {JobServiceCommands.Info.class, JobServiceCommands.All.class})
public final class JobServiceCommands {
    private static final Route SERVICES = Route.of("services");

    record OfNamespace(String namespace, List<Named> services) {}

    record Named(String serviceName, List<String> tags) {}

    record Instance(
            String id, String jobId, String allocId, String nodeId, String address, int port, List<String> tags) {}

    private record Row(String namespace, Named service) {}

    private static List<Row> rows(Reply reply) {
        return reply.asList(OfNamespace.class).stream()
                .flatMap(each -> each.services().stream().map(service -> new Row(each.namespace(), service)))
                .toList();
    }

    @Command(
            name = "list",
            description = "List services and their tags.",
            footer = {"", "Example:", "  muster service list"})
    static final class All extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(SERVICES),
                    report,
                    reply -> report.line(Table.of(rows(reply))
                            .column("Service Name", row -> row.service().serviceName())
                            .columnIf(reply.json().size() > 1, "Namespace", Row::namespace)
                            .column(
                                    "Tags",
                                    row -> "[" + String.join(",", row.service().tags()) + "]")
                            .or("No service registrations found")));
        }
    }

    @Command(
            name = "info",
            description = "List a service's instances.",
            footer = {"", "Example:", "  muster service info web"})
    static final class Info extends StateCommand {
        @Parameters(paramLabel = "SERVICE", description = "A service's name, or its start.")
        String prefix = "";

        @Mixin
        ListFlags listing = new ListFlags();

        @Override
        protected void show(Api api, Report report) {
            List<Row> all = rows(api.get(SERVICES.with("prefix", prefix)));
            String name = Lookup.among(
                    "service",
                    prefix,
                    all.stream().map(row -> row.service().serviceName()).distinct());
            List<String> namespaces = all.stream()
                    .filter(row -> row.service().serviceName().equals(name))
                    .map(Row::namespace)
                    .toList();
            if (namespaces.size() > 1) {
                throw new CommandFailure(
                        "choose a -namespace for \"%s\": %s".formatted(name, String.join(", ", namespaces)));
            }
            present(
                    api.in(namespaces.get(0)).get(listing.narrow(Route.of("service", name))),
                    report,
                    reply -> report.line(Table.of(reply.asList(Instance.class))
                            .column("Job ID", Instance::jobId)
                            .column("Address", each -> Words.endpoint(each.address(), each.port()))
                            .column("Tags", each -> "[" + String.join(",", each.tags()) + "]")
                            .column("Node ID", each -> report.id(each.nodeId()))
                            .column("Alloc ID", each -> report.id(each.allocId()))
                            .columnIf(report.verbose(), "ID", Instance::id)
                            .or("No service registrations found")));
        }
    }
}
