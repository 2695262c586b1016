package muster.cli.job;

import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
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

    @Option(names = "-yes", description = "Do not ask before stopping a job named only by the start of its id.")
    boolean yes;

    @Override
    protected int run(Api api, Terminal terminal) {
        // Every name is settled first, so that a typo in the last stops none.
        List<Lookup.Found> chosen =
                jobs.stream().map(typed -> confirmed(api, typed, terminal)).toList();
        int worst = Monitor.SUCCEEDED;
        for (Lookup.Found job : chosen) {
            String evaluation = job.api()
                    .delete(job.route().with("purge", purge))
                    .json()
                    .path("EvalID")
                    .asText("");
            terminal.out().printf("Job \"%s\" %s%n", Words.printable(job.id()), purge ? "purged" : "stopped");
            worst = Math.max(worst, following.follow(job.api(), evaluation, terminal));
        }
        return worst;
    }

    private Lookup.Found confirmed(Api api, String typed, Terminal terminal) {
        Lookup.Found job = Lookup.job(api, typed);
        String name = Words.printable(job.id());
        if (!yes && !job.id().equals(typed) && !terminal.confirms("Stop job \"%s\"?".formatted(name))) {
            throw new CommandFailure("left \"%s\" alone: give its whole id, or -yes".formatted(name));
        }
        return job;
    }
}
