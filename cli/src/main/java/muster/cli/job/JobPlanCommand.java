package muster.cli.job;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.DiffInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Screen;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = {
            "Show what running a job file would change, without changing it.",
            "Exits with 0 if no allocation would start or stop, 1 if one would, and 255 on an error."
        },
        footer = {"", "Example:", "  muster job plan web.nomad.hcl"})
final class JobPlanCommand extends ApiCommand {
    private static final int ERROR = 255;

    @Mixin
    JobFileFlags file = new JobFileFlags();

    @Option(
            names = "-diff",
            description = "Show the difference from the current version. Default: true.",
            fallbackValue = "true",
            arity = "0")
    boolean diff = true;

    @Option(names = "-verbose", description = "Also list the fields of added and removed parts.")
    boolean verbose;

    record DryRun(
            long jobModifyIndex,
            @Nullable DiffInfo diff,
            @Nullable Annotations annotations,
            SortedMap<String, PlacementInfo> failedTgAllocs,
            String warnings) {}

    record Annotations(SortedMap<String, Updates> desiredTgUpdates, List<AllocationInfo> preemptedAllocs) {}

    record Updates(long place, long stop, long migrate, long destructiveUpdate, long canary) {
        boolean startsOrStopsAny() {
            return place + stop + migrate + destructiveUpdate + canary > 0;
        }
    }

    @Override
    protected int run(Api api, Terminal terminal) {
        LocalJob job = file.read(terminal);
        DryRun plan = api.in(job.namespace())
                .put(Route.of("job", job.id(), "plan"), job.request().put("Diff", true))
                .as(DryRun.class);
        terminal.warn(plan.warnings());
        Report report = new Report(terminal, verbose);
        if (diff && plan.diff() != null) {
            report.line(plan.diff().render(verbose, report.screen()));
        }
        report.section(
                "Scheduler dry-run:",
                plan.failedTgAllocs().isEmpty()
                        ? report.screen().paint(Screen.Style.GREEN, "Every allocation fits.")
                        : PlacementInfo.explain(plan.failedTgAllocs())
                                .lines()
                                .map(line -> report.screen().paint(Screen.Style.YELLOW, line))
                                .collect(Collectors.joining("\n")));
        if (plan.annotations() != null && !plan.annotations().preemptedAllocs().isEmpty()) {
            report.section(
                    "Preemptions:",
                    Table.of(plan.annotations().preemptedAllocs())
                            .column("Alloc ID", AllocationInfo::id)
                            .column("Job ID", AllocationInfo::jobId)
                            .column("Task Group", AllocationInfo::taskGroup)
                            .table());
        }
        report.section(
                "Job Modify Index: " + plan.jobModifyIndex(),
                "To run this only if nobody changes the job first:\n  muster job run -check-index %d %s"
                        .formatted(plan.jobModifyIndex(), file.asShellWords(destinationFlags())));
        return changesAllocations(plan) ? 1 : 0;
    }

    @Override
    public int failureCode() {
        return ERROR;
    }

    private static boolean changesAllocations(DryRun plan) {
        return (plan.diff() == null || plan.diff().isChange())
                && plan.annotations() != null
                && plan.annotations().desiredTgUpdates().values().stream().anyMatch(Updates::startsOrStopsAny);
    }
}
