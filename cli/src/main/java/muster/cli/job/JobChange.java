package muster.cli.job;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.deployment.FollowFlags;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that changes one job and then follows what comes of it. */
abstract class JobChange extends ApiCommand {
    @Parameters(index = "0", paramLabel = "JOB", description = "A job's id, or its start.")
    String prefix = "";

    @Mixin
    FollowFlags following = new FollowFlags();

    /** Returns the reply that names the evaluation. */
    abstract Reply change(Lookup.Found job, Terminal terminal);

    Lookup.Found find(Api api) {
        return Lookup.job(api, prefix);
    }

    @Override
    protected final int run(Api api, Terminal terminal) {
        Lookup.Found job = find(api);
        return following.follow(job.api(), change(job, terminal), terminal);
    }
}
