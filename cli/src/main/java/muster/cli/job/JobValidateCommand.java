package muster.cli.job;

import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ApiFailure;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check a job file, without registering it.",
        footer = {"", "Example:", "  muster job validate -var-file staging.vars web.nomad.hcl"})
final class JobValidateCommand extends ApiCommand {
    @Mixin
    JobFileFlags file = new JobFileFlags();

    record Verdict(List<String> validationErrors, String error, String warnings) {}

    @Override
    protected int run(Api api, Terminal terminal) {
        LocalJob job = file.read(terminal);
        Verdict verdict = verdict(api, job, terminal);
        terminal.warn(verdict.warnings());
        if (!verdict.validationErrors().isEmpty()) {
            throw new CommandFailure("the job is not valid:\n  * " + String.join("\n  * ", verdict.validationErrors()));
        }
        if (!verdict.error().isEmpty()) {
            throw new CommandFailure(verdict.error());
        }
        terminal.out().println("Job validation successful");
        return 0;
    }

    /** Reading the file has applied the same rules, so a pipeline can check its files with no cluster. */
    private static Verdict verdict(Api api, LocalJob job, Terminal terminal) {
        try {
            return api.in(job.namespace())
                    .put(Route.of("validate", "job"), job.request())
                    .as(Verdict.class);
        } catch (ApiFailure e) {
            if (!e.isUnreachable()) {
                throw e;
            }
            terminal.warn("no agent answered, so the job was checked only here");
            return new Verdict(List.of(), "", job.warnings());
        }
    }
}
