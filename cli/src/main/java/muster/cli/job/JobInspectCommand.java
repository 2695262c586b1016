package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.StateCommand;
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
final class JobInspectCommand extends StateCommand {
    @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
    String job = "";

    @Option(names = "-version", paramLabel = "N", description = "An earlier version.")
    @Nullable
    Long version;

    @Option(names = "-hcl", description = "Print the file that was submitted.")
    boolean hcl;

    @Option(
            names = "-with-vars",
            description = "With -hcl, also print the variables that it was given, on standard error.")
    boolean withVariables;

    @Override
    protected void show(Api api, Report report) {
        if (hcl ? wantsJson() : withVariables) {
            throw new CommandFailure("-with-vars needs -hcl, which goes with neither -json nor -t");
        }
        Lookup.Found found = Lookup.job(api, job);
        JsonNode stored = version == null
                ? found.api().get(found.route()).json()
                : JobVersions.of(found).numbered(version).job();
        if (hcl) {
            Submission submitted = submission(found, stored.path("Version").asLong());
            report.line(submitted.source().stripTrailing());
            if (withVariables) {
                submitted.variables().lines().forEach(report.terminal().err()::println);
                submitted
                        .variableFlags()
                        .forEach((name, value) -> report.terminal().err().println(name + " = " + Json.tree(value)));
            }
        } else {
            report.json(wantsJson() ? stored : Json.object().set("Job", stored));
        }
    }

    record Submission(String source, String variables, SortedMap<String, String> variableFlags) {}

    private static Submission submission(Lookup.Found found, long version) {
        return found.api()
                .find(found.route().then("submission").with("version", version))
                .map(reply -> reply.as(Submission.class))
                .filter(submitted -> !submitted.source().isBlank())
                .orElseThrow(() -> new CommandFailure("version %d was submitted without its file".formatted(version)));
    }
}
