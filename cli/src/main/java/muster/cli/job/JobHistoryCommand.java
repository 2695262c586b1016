package muster.cli.job;

import java.util.List;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.ReadCommand;
import muster.cli.model.DiffInfo;
import muster.cli.model.JobInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "List a job's versions, newest first.",
        footer = {"", "Example:", "  muster job history -p hello"})
final class JobHistoryCommand extends ReadCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
    String job = "";

    @Option(names = "-p", description = "Show what each version changed.")
    boolean changes;

    @Option(names = "-full", description = "Show each version's whole JSON.")
    boolean full;

    @Option(names = "-version", paramLabel = "N", description = "Only this version.")
    @Nullable
    Long only;

    @Override
    protected void show(Api api, Report report) {
        JobVersions kept = JobVersions.of(Lookup.job(api, job));
        List<JobVersions.Version> versions = only == null ? kept.all() : List.of(kept.numbered(only));
        if (wantsJson()) {
            report.json(
                    Json.tree(versions.stream().map(JobVersions.Version::job).toList()));
        } else {
            report.line(
                    versions.stream().map(version -> describe(version, report)).collect(Collectors.joining("\n\n")));
        }
    }

    private String describe(JobVersions.Version version, Report report) {
        JobInfo info = version.info();
        Table fields = Table.fields()
                .field("Version", info.version())
                .field("Stable", info.stable())
                .field("Submit Date", Words.time(info.submitTime()));
        DiffInfo diff = version.diff();
        return fields
                + (changes && diff != null ? "\n" + diff.render(report.verbose()) : "")
                + (full ? "\n" + Json.pretty(version.job()) : "");
    }
}
