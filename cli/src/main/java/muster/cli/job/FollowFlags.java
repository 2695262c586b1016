package muster.cli.job;

import muster.cli.api.Api;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** The flags of commands whose write starts an evaluation. */
final class FollowFlags {
    @Option(names = "-detach", description = "Print the evaluation's id and return, without following it.")
    boolean detach;

    @Option(names = "-verbose", description = "Show whole ids.")
    boolean verbose;

    int follow(Api api, String evaluationId, Terminal terminal) {
        if (evaluationId.isEmpty()) {
            return Monitor.SUCCEEDED;
        }
        if (detach) {
            terminal.out().println("Evaluation ID: " + evaluationId);
            return Monitor.SUCCEEDED;
        }
        return new Monitor(api, new Report(terminal.out(), verbose)).follow(evaluationId);
    }
}
