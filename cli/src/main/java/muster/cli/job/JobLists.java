package muster.cli.job;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.StateCommand;
import muster.cli.model.AllocationInfo;
import muster.cli.model.DeploymentInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The lists of what belongs to one job. */
final class JobLists {
    private JobLists() {}

    private abstract static class OfJob extends StateCommand {
        @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
        String prefix = "";

        abstract void show(Lookup.Found job, Report report);

        @Override
        protected final void show(Api api, Report report) {
            show(Lookup.job(api, prefix), report);
        }
    }

    @Command(
            name = "allocs",
            description = "List a job's allocations.",
            footer = {"", "Examples:", "  muster job allocs web", "  muster job allocs -at '2h ago' web"})
    static final class Allocations extends OfJob {
        @Option(names = "-all", description = "Include those of an earlier, purged job of this id.")
        boolean all;

        @Mixin
        ListFlags listing = new ListFlags();

        @Override
        void show(Lookup.Found job, Report report) {
            present(
                    job.api().get(listing.narrow(job.route().then("allocations").with("all", all))),
                    report,
                    reply -> report.line(AllocationInfo.table(reply.asList(AllocationInfo.class), report)));
        }
    }

    @Command(
            name = "deployments",
            description = "List a job's deployments.",
            footer = {"", "Example:", "  muster job deployments -latest web"})
    static final class Deployments extends OfJob {
        @Option(names = "-all", description = "Include those of an earlier, purged job of this id.")
        boolean all;

        @Option(names = "-latest", description = "Show only the newest, in full.")
        boolean latest;

        @Override
        void show(Lookup.Found job, Report report) {
            if (latest) {
                present(
                        job.api().get(job.route().then("deployment")),
                        report,
                        reply -> reply.asOptional(DeploymentInfo.class)
                                .ifPresentOrElse(
                                        one -> one.describe(report), () -> report.line("No deployments found")));
                return;
            }
            present(
                    job.api().get(job.route().then("deployments").with("all", all)),
                    report,
                    reply -> report.line(DeploymentInfo.table(
                            reply.asList(DeploymentInfo.class).stream()
                                    .sorted(Comparator.comparingLong(DeploymentInfo::jobVersion)
                                            .reversed())
                                    .toList(),
                            report)));
        }
    }

    @Command(
            name = "scaling-events",
            description = "List the recent requests to scale a job, newest first.",
            footer = {"", "Example:", "  muster job scaling-events web"})
    static final class ScalingEvents extends OfJob {
        record Status(SortedMap<String, Group> taskGroups) {}

        record Group(List<Event> events) {}

        record Event(
                long time, @Nullable Long count, long previousCount, String message, boolean error, String evalId) {}

        private record Row(String group, Event event) {}

        @Override
        void show(Lookup.Found job, Report report) {
            present(
                    job.api().get(job.route().then("scale")),
                    report,
                    reply -> report.line(table(reply.as(Status.class), report)));
        }

        private static String table(Status status, Report report) {
            List<Row> rows = status.taskGroups().entrySet().stream()
                    .flatMap(group -> group.getValue().events().stream().map(event -> new Row(group.getKey(), event)))
                    .sorted(Comparator.comparingLong((Row row) -> row.event().time())
                            .reversed())
                    .toList();
            return Table.of(rows)
                    .column("Task Group", Row::group)
                    .column("Count", row -> Objects.toString(row.event().count(), ""))
                    .column("PrevCount", row -> row.event().previousCount())
                    .column("Date", row -> Words.time(row.event().time()))
                    .columnIf(report.verbose(), "Eval ID", row -> row.event().evalId())
                    .column("Error", row -> row.event().error())
                    .column("Message", row -> row.event().message())
                    .or("No events found");
        }
    }
}
