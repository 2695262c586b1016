package muster.cli.job;

import java.util.List;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.StateCommand;
import muster.cli.model.DiffInfo;
import muster.cli.model.JobInfo;
import muster.cli.terminal.CommandFailure;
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
final class JobHistoryCommand extends StateCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
    String job = "";

    @Option(names = "-p", description = "Show what each version changed.")
    boolean changes;

    @Option(names = "-full", description = "Show each version's whole JSON.")
    boolean full;

    @Option(names = "-version", paramLabel = "N", description = "Only this version.")
    @Nullable
    Long only;

    @Option(names = "-diff-version", paramLabel = "N", description = "Show how each version differs from this one.")
    @Nullable
    Long baseVersion;

    @Option(names = "-diff-tag", paramLabel = "TAG", description = "The same, from the version with this tag.")
    String baseTag = "";

    @Override
    protected void show(Api api, Report report) {
        if (baseVersion != null && !baseTag.isEmpty()) {
            throw new CommandFailure("give -diff-version or -diff-tag, not both");
        }
        changes |= baseVersion != null || !baseTag.isEmpty();
        JobVersions kept = JobVersions.comparedTo(Lookup.job(api, job), baseVersion, baseTag);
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
        if (info.versionTag() != null) {
            fields.field("Tag Name", info.versionTag().name())
                    .optionalField("Tag Description", info.versionTag().description());
        }
        DiffInfo diff = version.diff();
        return fields
                + (changes && diff != null ? "\n" + diff.render(report.verbose(), report.screen()) : "")
                + (full ? "\n" + Json.pretty(version.job()) : "");
    }
}
