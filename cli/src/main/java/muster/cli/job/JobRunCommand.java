package muster.cli.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.deployment.FollowFlags;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Register a job or a new version of one, and follow its rollout.",
            "Exits with 1 on an error or a failed deployment, and with 2 if work is left unplaced."
        },
        footer = {
            "",
            "Examples:",
            "  muster job run conf/jobs/hello.nomad.hcl",
            "  muster job run -detach -var count=3 web.nomad.hcl"
        })
final class JobRunCommand extends ApiCommand {
    @Mixin
    JobFileFlags file = new JobFileFlags();

    @Mixin
    FollowFlags following = new FollowFlags();

    @Option(
            names = "-check-index",
            paramLabel = "N",
            description = "Only if the job's modify index is still N, as 'job plan' prints it; 0 for a new job.")
    @Nullable
    Long checkIndex;

    @Option(names = "-eval-priority", paramLabel = "N", description = "The evaluation's priority. Default: the job's.")
    int evalPriority;

    @Option(names = "-preserve-counts", description = "Keep the counts that the job's groups have now.")
    boolean preserveCounts;

    @Option(names = "-preserve-resources", description = "Keep the resources that the job's tasks have now.")
    boolean preserveResources;

    @Option(names = "-output", description = "Print the job as JSON instead of registering it.")
    boolean output;

    record Registered(String evalId, String warnings) {}

    @Override
    protected int run(Api anywhere, Terminal terminal) {
        LocalJob job = file.read(terminal);
        ObjectNode request = job.request();
        if (output) {
            terminal.out().println(Json.pretty(request));
            return 0;
        }
        request.set("Submission", job.submission());
        request.put("EvalPriority", evalPriority)
                .put("PreserveCounts", preserveCounts)
                .put("PreserveResources", preserveResources);
        if (checkIndex != null) {
            request.put("EnforceIndex", true).put("JobModifyIndex", checkIndex);
        }
        Api api = anywhere.in(job.namespace()).orInRegion(job.region());
        Reply reply = api.put(Route.of("jobs"), request);
        Registered registered = reply.as(Registered.class);
        terminal.warn(registered.warnings());
        if (following.detaches() || registered.evalId().isEmpty()) {
            terminal.out().println("Job registration successful");
        }
        return following.follow(api, reply, terminal);
    }
}
