package muster.cli.alloc;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.ReadCommand;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "checks",
        description = "Show the latest result of each of an allocation's checks.",
        footer = {"", "Example:", "  muster alloc checks 5b01"})
final class AllocChecksCommand extends ReadCommand {
    private static final int BRIEF_OUTPUT = 80;

    record Check(
            String service, String check, String task, String mode, String status, long timestamp, String output) {}

    @Parameters(paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Override
    protected void show(Api api, Report report) {
        Target target = Target.find(api, prefix, false);
        present(
                target.api().get(target.onNode("checks")),
                report,
                reply -> report.line(table(Json.readList(reply.json(), Check.class), report.verbose())));
    }

    private static String table(List<Check> checks, boolean verbose) {
        return Table.of(checks.stream()
                        .sorted(Comparator.comparing(Check::service).thenComparing(Check::check))
                        .toList())
                .column("Service", Check::service)
                .column("Check", Check::check)
                .column("Task", check -> check.task().isEmpty() ? "(group)" : check.task())
                .columnIf(verbose, "Mode", Check::mode)
                .column("Status", Check::status)
                .column(
                        "Time",
                        check -> check.timestamp() == 0 ? "N/A" : Words.time(Instant.ofEpochSecond(check.timestamp())))
                .column(
                        "Output",
                        check -> verbose ? check.output() : brief(check.output().strip()))
                .or("The allocation runs no checks");
    }

    private static String brief(String output) {
        return output.length() <= BRIEF_OUTPUT ? output : output.substring(0, BRIEF_OUTPUT) + "...";
    }
}
