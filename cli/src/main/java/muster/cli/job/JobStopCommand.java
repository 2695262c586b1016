package muster.cli.job;

import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.deployment.FollowFlags;
import muster.cli.deployment.Monitor;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "stop",
        description = "Stop jobs and their allocations.",
        footer = {"", "Examples:", "  muster job stop hello", "  muster job stop -purge -detach web api"})
final class JobStopCommand extends ApiCommand {
    @Parameters(arity = "1..*", paramLabel = "JOB", description = "A job's id, or its start.")
    List<String> jobs = new ArrayList<>();

    @Mixin
    FollowFlags following = new FollowFlags();

    @Option(names = "-purge", description = "Also forget the job. Its history stays in the journal.")
    boolean purge;

    @Option(names = "-eval-priority", paramLabel = "N", description = "The evaluation's priority. Default: the job's.")
    @Nullable
    Integer evalPriority;

    @Option(names = "-no-shutdown-delay", description = "Skip shutdown_delay, at the risk of dropped connections.")
    boolean hurry;

    /** A job runs in one region, so this is what happens anyway. */
    @Option(names = "-global", hidden = true)
    boolean global;

    @Option(names = "-yes", description = "Do not ask before stopping a job named only by the start of its id.")
    boolean yes;

    @Override
    protected int run(Api api, Terminal terminal) {
        // Every name is settled first, so that a typo in the last stops none.
        List<Lookup.Found> chosen =
                jobs.stream().map(typed -> confirmed(api, typed, terminal)).toList();
        int worst = Monitor.SUCCEEDED;
        for (Lookup.Found job : chosen) {
            Reply stopped = job.api()
                    .delete(job.route()
                            .with("purge", purge)
                            .with("eval_priority", evalPriority)
                            .with("no_shutdown_delay", hurry ? "true" : ""));
            terminal.out().printf("Job \"%s\" %s%n", Words.printable(job.id()), purge ? "purged" : "stopped");
            worst = Math.max(worst, following.follow(job.api(), stopped, terminal));
        }
        return worst;
    }

    private Lookup.Found confirmed(Api api, String typed, Terminal terminal) {
        Lookup.Found job = Lookup.job(api, typed);
        Lookup.confirm(job, typed, "Stop job", yes, terminal);
        return job;
    }
}
