package muster.cli.deployment;

import muster.cli.api.Api;
import muster.cli.api.Reply;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** The flags of commands whose write starts an evaluation. */
public final class FollowFlags {
    @Option(names = "-detach", description = "Print the evaluation's id and return, without following it.")
    boolean detach;

    @Option(names = "-verbose", description = "Show whole ids.")
    boolean verbose;

    public boolean detaches() {
        return detach;
    }

    /** Follows the evaluation that a write's reply names, if it names one, and returns the exit code. */
    public int follow(Api api, Reply written, Terminal terminal) {
        String evaluationId = written.json().path("EvalID").asText("");
        if (evaluationId.isEmpty()) {
            return Monitor.SUCCEEDED;
        }
        if (detach) {
            terminal.out().println("Evaluation ID: " + evaluationId);
            return Monitor.SUCCEEDED;
        }
        return new Monitor(api, new Report(terminal, verbose)).follow(evaluationId);
    }
}
