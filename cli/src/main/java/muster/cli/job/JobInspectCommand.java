package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.ReadCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Print a job as it is stored, in a form that 'job run -json' takes back.",
        footer = {"", "Examples:", "  muster job inspect hello", "  muster job inspect -hcl -version 2 hello"})
final class JobInspectCommand extends ReadCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
    String job = "";

    @Option(names = "-version", paramLabel = "N", description = "An earlier version.")
    @Nullable
    Long version;

    @Option(names = "-hcl", description = "Print the file that was submitted.")
    boolean hcl;

    @Override
    protected void show(Api api, Report report) {
        Lookup.Found found = Lookup.job(api, job);
        JsonNode stored = version == null
                ? found.api().get(found.route()).json()
                : JobVersions.of(found).numbered(version).job();
        if (hcl) {
            report.line(source(found, stored.path("Version").asLong()));
        } else {
            report.json(wantsJson() ? stored : Json.object().set("Job", stored));
        }
    }

    private static String source(Lookup.Found found, long version) {
        return found.api()
                .find(found.route().then("submission").with("version", version))
                .map(reply -> reply.json().path("Source").asText("").stripTrailing())
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> new CommandFailure("version %d was submitted without its file".formatted(version)));
    }
}
