package muster.cli.job;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.AllocationInfo;
import muster.cli.model.DeploymentInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.JobInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.model.SummaryInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "List jobs, or show one with its allocations.",
        footer = {
            "",
            "Examples:",
            "  muster job status",
            "  muster job status -evals hello",
            "  muster job status -at '2h ago' hello"
        })
final class JobStatusCommand extends StateCommand {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "A job's id, or its start.")
    @Nullable
    String prefix;

    @Option(names = "-short", description = "Show only the job's own fields.")
    boolean brief;

    @Option(names = "-evals", description = "Also list its evaluations.")
    boolean evals;

    @Option(names = "-all-allocs", description = "Include allocations of an earlier, purged job of this id.")
    boolean allAllocs;

    @Mixin
    ListFlags listing = new ListFlags();

    @Override
    protected void show(Api api, Report report) {
        if (prefix == null) {
            present(
                    api.get(listing.narrow(Route.of("jobs"))),
                    report,
                    jobs -> report.line(JobInfo.table(jobs.asList(JobInfo.class))));
            return;
        }
        listing.refuseForOne();
        Lookup.Found found = Lookup.job(api, prefix);
        if (wantsJson()) {
            report.json(Json.tree(List.of(Json.tree(new TreeMap<>(Map.of(
                    "Summary", part(found, "summary").json(),
                    "Allocations", allocations(found).json(),
                    "LatestDeployment", part(found, "deployment").json(),
                    "Evaluations", part(found, "evaluations").json()))))));
            return;
        }
        JobInfo job = found.api().get(found.route()).as(JobInfo.class);
        Table fields = fields(job);
        if (!past.isGiven()) {
            job.nextLaunch(Instant.now()).ifPresent(next -> fields.field("Next Periodic Launch", Words.time(next)));
        }
        report.line(fields);
        if (brief) {
            return;
        }
        if (job.isPeriodic() || job.isParameterized()) {
            report.section("Launched Jobs", JobInfo.table(JobInfo.launchesOf(found)));
        } else {
            showWork(found, report);
        }
    }

    private static Table fields(JobInfo job) {
        return Table.fields()
                .field("ID", job.id())
                .field("Name", job.name())
                .field("Submit Date", Words.time(job.submitTime()))
                .field("Type", job.type())
                .field("Priority", job.priority())
                .field("Datacenters", String.join(",", job.datacenters()))
                .field("Namespace", job.namespace())
                .field("Node Pool", job.nodePool())
                .field("Status", job.fullStatus())
                .field("Version", job.version())
                .field("Periodic", job.isPeriodic())
                .field("Parameterized", job.isParameterized());
    }

    private void showWork(Lookup.Found job, Report report) {
        SummaryInfo summary = part(job, "summary").as(SummaryInfo.class);
        report.section("Summary", summaryTable(summary));
        List<EvaluationInfo> evaluations = part(job, "evaluations").asList(EvaluationInfo.class).stream()
                .sorted(Comparator.comparingLong(EvaluationInfo::createIndex).reversed())
                .toList();
        if (evals || report.verbose()) {
            report.section("Evaluations", evaluationTable(evaluations, report));
        }
        if (evaluations.stream().anyMatch(evaluation -> evaluation.status().equals("blocked"))) {
            evaluations.stream()
                    .filter(EvaluationInfo::leftWorkUnplaced)
                    .findFirst()
                    .ifPresent(latest ->
                            report.section("Placement Failure", PlacementInfo.explain(latest.failedTgAllocs())));
        }
        part(job, "deployment").asOptional(DeploymentInfo.class).ifPresent(latest -> showDeployment(latest, report));
        report.section("Allocations", AllocationInfo.table(allocations(job).asList(AllocationInfo.class), report));
    }

    private static Table summaryTable(SummaryInfo summary) {
        return Table.of(summary.summary().entrySet())
                .column("Task Group", Map.Entry::getKey)
                .column("Queued", group -> group.getValue().queued())
                .column("Starting", group -> group.getValue().starting())
                .column("Running", group -> group.getValue().running())
                .column("Failed", group -> group.getValue().failed())
                .column("Complete", group -> group.getValue().complete())
                .column("Lost", group -> group.getValue().lost())
                .column("Unknown", group -> group.getValue().unknown())
                .table();
    }

    private static String evaluationTable(List<EvaluationInfo> evaluations, Report report) {
        return Table.of(evaluations)
                .column("ID", evaluation -> report.id(evaluation.id()))
                .column("Priority", EvaluationInfo::priority)
                .column("Triggered By", EvaluationInfo::triggeredBy)
                .column("Status", EvaluationInfo::status)
                .column("Placement Failures", EvaluationInfo::leftWorkUnplaced)
                .or("No evaluations");
    }

    private static void showDeployment(DeploymentInfo deployment, Report report) {
        report.section(
                "Latest Deployment",
                Table.fields()
                        .field("ID", report.id(deployment.id()))
                        .field("Status", deployment.status())
                        .field("Description", deployment.statusDescription()));
        report.section("Deployed", deployment.groupTable());
    }

    private Reply allocations(Lookup.Found job) {
        return job.api().get(job.route().then("allocations").with("all", allAllocs));
    }

    private static Reply part(Lookup.Found job, String name) {
        return job.api().get(job.route().then(name));
    }
}
