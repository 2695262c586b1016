package muster.cli.alloc;

import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ReadCommand;
import muster.cli.model.AllocationInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "stats",
        description = "Show the CPU and memory that an allocation's tasks use now, beside what they reserved.",
        footer = {"", "Example:", "  muster alloc stats 5b01"})
final class AllocStatsCommand extends ReadCommand {
    record Stats(SortedMap<String, OfTask> tasks) {}

    record OfTask(Usage resourceUsage) {}

    record Usage(Memory memoryStats, Cpu cpuStats) {}

    record Memory(long rss, long swap, long usage) {}

    record Cpu(double percent, double totalTicks) {}

    private record Row(String task, Memory memory, Cpu cpu, AllocationInfo.@Nullable TaskClaim claim) {}

    @Parameters(paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Override
    protected void show(Api api, Report report) {
        Target target = Target.find(api, prefix, false);
        present(
                target.api().get(target.onNode("stats")),
                report,
                reply -> report.line(table(reply.as(Stats.class), target.allocation())));
    }

    static String table(Stats stats, AllocationInfo allocation) {
        AllocationInfo.Claim claim = allocation.allocatedResources();
        Map<String, AllocationInfo.TaskClaim> claims = claim == null ? Map.of() : claim.tasks();
        return Table.of(stats.tasks().entrySet().stream()
                        .map(task -> new Row(
                                task.getKey(),
                                task.getValue().resourceUsage().memoryStats(),
                                task.getValue().resourceUsage().cpuStats(),
                                claims.get(task.getKey())))
                        .toList())
                .column("Task", Row::task)
                .column("CPU", AllocStatsCommand::cpu)
                .column(
                        "Of a Core",
                        row -> String.format(Locale.ROOT, "%.1f%%", row.cpu().percent()))
                .column("Memory", AllocStatsCommand::memory)
                .column("Swap", row -> Words.mebibytes(row.memory().swap() >> 20))
                .or("No task is running");
    }

    private static String cpu(Row row) {
        AllocationInfo.TaskClaim claim = row.claim();
        return Math.round(row.cpu().totalTicks())
                + (claim == null ? "" : "/" + claim.cpu().cpuShares()) + " MHz";
    }

    private static String memory(Row row) {
        AllocationInfo.TaskClaim claim = row.claim();
        long used = row.memory().rss() > 0 ? row.memory().rss() : row.memory().usage();
        return Words.mebibytes(used >> 20)
                + (claim == null ? "" : "/" + Words.mebibytes(claim.memory().memoryMb()));
    }
}
