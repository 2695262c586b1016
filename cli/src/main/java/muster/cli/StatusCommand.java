package muster.cli;

import java.util.List;
import java.util.stream.Stream;
import muster.cli.api.Anything;
import muster.cli.api.Api;
import muster.cli.api.StateCommand;
import muster.cli.terminal.Report;
import muster.cli.terminal.Verbatim;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Show a job, allocation, node, deployment or evaluation, whichever an id names. With none, list jobs.",
        footer = {"", "Examples:", "  muster status", "  muster status -at '10m ago' 5b01"})
final class StatusCommand extends StateCommand implements Verbatim {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "An id, its start, or a node's name.")
    String word = "";

    private List<String> typed = List.of();

    @Override
    public void typed(List<String> words) {
        typed = words;
    }

    @Override
    protected void show(Api api, Report report) {
        String kind = word.isEmpty() ? "job" : Anything.find(api, word).command();
        exitWith(Main.run(
                report.terminal(),
                Stream.concat(Stream.of(kind), typed.stream()).toList()));
    }
}
