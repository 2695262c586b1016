package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.api.Patience;
import muster.cli.config.Spans;
import muster.cli.model.AllocationInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restart",
        description = "Restart a job's running allocations a batch at a time, in place or by replacing them.",
        footer = {
            "",
            "Examples:",
            "  muster job restart -batch-size 25%% -batch-wait 30s web",
            "  muster job restart -reschedule -group api shop"
        })
final class JobRestartCommand extends ApiCommand {
    private static final int MOST_AT_ONCE = 16;

    enum OnError {
        ASK,
        FAIL
    }

    @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
    String prefix = "";

    @Option(names = "-batch-size", paramLabel = "N|N%", description = "How many at a time. Default: 1.")
    String batchSize = "1";

    @Option(
            names = "-batch-wait",
            paramLabel = "TIME|ask",
            description = "The pause between batches, or ask before each. Default: 0.")
    String batchWait = "0";

    @Option(names = "-group", paramLabel = "NAME", description = "Only this group. Repeatable.")
    Set<String> groups = new TreeSet<>();

    @Option(names = "-task", paramLabel = "NAME", description = "Only this task. Repeatable.")
    Set<String> tasks = new TreeSet<>();

    @Option(names = "-all-tasks", description = "Also run finished tasks again, all in their order.")
    boolean allTasks;

    @Option(names = "-reschedule", description = "Stop each allocation, and wait for its replacement to run.")
    boolean reschedule;

    @Option(names = "-no-shutdown-delay", description = "With -reschedule, skip shutdown_delay.")
    boolean hurry;

    @Option(names = "-on-error", paramLabel = "ask|fail", description = "After a batch with an error. Default: ask.")
    OnError onError = OnError.ASK;

    @Option(names = "-yes", description = "Answer every question with yes.")
    boolean yes;

    @Option(names = "-verbose", description = "Show whole ids.")
    boolean verbose;

    @Override
    protected int run(Api api, Terminal terminal) {
        Duration pause = checkedPause();
        Lookup.Found job = Lookup.job(api, prefix);
        Lookup.confirm(job, prefix, "Restart job", yes, terminal);
        Report report = new Report(terminal, verbose);
        Restarts restarts = new Restarts(job, report);
        List<AllocationInfo> chosen = chosen(job);
        int size = sizeAmong(chosen.size());
        report.step("Restarting " + Words.count(chosen.size(), "allocation"));
        int failures = 0;
        for (int from = 0; from < chosen.size(); from += size) {
            List<String> errors = restart(chosen.subList(from, Math.min(chosen.size(), from + size)), restarts);
            errors.forEach(error -> terminal.err().println("Error: " + error));
            failures += errors.size();
            int left = chosen.size() - from - size;
            if (left > 0 && !goesOn(!errors.isEmpty(), pause, terminal)) {
                throw new CommandFailure("stopped with %s left".formatted(Words.count(left, "allocation")));
            }
        }
        if (failures > 0) {
            throw new CommandFailure("%d of %d allocations were not restarted".formatted(failures, chosen.size()));
        }
        report.step("Job restart finished");
        return 0;
    }

    private Duration checkedPause() {
        if (!batchSize.matches("[1-9]\\d{0,6}%?")) {
            throw new CommandFailure(
                    "-batch-size must be a number from 1 or a share such as 25%, not \"" + batchSize + "\"");
        }
        if (Stream.of(allTasks, reschedule, !tasks.isEmpty())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new CommandFailure("give only one of -task, -all-tasks and -reschedule");
        }
        if (hurry && !reschedule) {
            throw new CommandFailure("-no-shutdown-delay works only with -reschedule");
        }
        return Spans.parse(batchWait.equals("ask") ? "0" : batchWait)
                .orElseThrow(() -> new CommandFailure(
                        "-batch-wait must be a time such as 30s, or ask, not \"%s\"".formatted(batchWait)));
    }

    private int sizeAmong(int all) {
        int number = Integer.parseInt(batchSize.replace("%", ""));
        return batchSize.endsWith("%")
                ? Math.max(1, (int) Math.ceil(all * (double) Math.min(number, 100) / 100))
                : number;
    }

    private List<AllocationInfo> chosen(Lookup.Found job) {
        List<JsonNode> defined = job.api()
                .get(job.route())
                .json()
                .path("TaskGroups")
                .valueStream()
                .toList();
        requireAmong("group", groups, defined.stream());
        requireAmong(
                "task",
                tasks,
                defined.stream()
                        .filter(group -> groups.isEmpty()
                                || groups.contains(group.path("Name").asText()))
                        .flatMap(group -> group.path("Tasks").valueStream()));
        return job.api().get(job.route().then("allocations")).asList(AllocationInfo.class).stream()
                .filter(AllocationInfo::holdsResources)
                .filter(each -> reschedule || each.clientStatus().equals("running"))
                .filter(each -> groups.isEmpty() || groups.contains(each.taskGroup()))
                .filter(each -> tasks.isEmpty() || !Collections.disjoint(tasks, each.taskNames()))
                .toList();
    }

    private static void requireAmong(String kind, Set<String> named, Stream<JsonNode> defined) {
        SortedSet<String> known =
                defined.map(each -> each.path("Name").asText()).collect(Collectors.toCollection(TreeSet::new));
        for (String name : named) {
            if (!known.contains(name)) {
                throw new CommandFailure(
                        "there is no %s \"%s\", only %s".formatted(kind, name, String.join(", ", known)));
            }
        }
    }

    /** Returns the errors. */
    private List<String> restart(List<AllocationInfo> batch, Restarts restarts) {
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(batch.size(), MOST_AT_ONCE));
        try {
            List<CompletableFuture<Optional<String>>> outcomes = batch.stream()
                    .map(each -> CompletableFuture.supplyAsync(() -> restart(each, restarts), threads))
                    .toList();
            return outcomes.stream().flatMap(outcome -> outcome.join().stream()).toList();
        } finally {
            threads.shutdown();
        }
    }

    private Optional<String> restart(AllocationInfo allocation, Restarts restarts) {
        try {
            if (reschedule) {
                restarts.replace(allocation, hurry);
            } else {
                restarts.inPlace(allocation, tasks, allTasks);
            }
            return Optional.empty();
        } catch (CommandFailure e) {
            return Optional.of("allocation %s: %s".formatted(allocation.id(), e.getMessage()));
        }
    }

    private boolean goesOn(boolean afterError, Duration pause, Terminal terminal) {
        if (afterError && onError == OnError.FAIL) {
            return false;
        }
        if (!yes && (afterError || batchWait.equals("ask")) && !terminal.confirms("Go on with the next batch?")) {
            return false;
        }
        Patience.pause(pause);
        return true;
    }
}
