package muster.cli.alloc;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        description = "Print what a task wrote.",
        footer = {"", "Examples:", "  muster alloc logs 5b01", "  muster alloc logs -f -tail -n 20 -job hello"})
final class AllocLogsCommand extends ApiCommand {
    private static final int DEFAULT_LINES = 10;

    @Parameters(index = "0", paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TASK", description = "Needed if the group has several.")
    String taskWord = "";

    @Option(names = "-task", paramLabel = "NAME", description = "The same as TASK.")
    String taskFlag = "";

    @Option(names = "-job", description = "Take the first word as a job, and read its newest allocation.")
    boolean ofJob;

    @Option(names = "-stdout", description = "Standard output: the default, except that -f alone follows both.")
    boolean stdout;

    @Option(names = "-stderr", description = "Standard error.")
    boolean stderr;

    @Option(names = "-f", description = "Keep printing as the task writes.")
    boolean follow;

    @Option(names = "-tail", description = "Start near the end: 10 lines before it, unless -n or -c says otherwise.")
    boolean tail;

    @Option(names = "-n", paramLabel = "LINES", description = "Start this many lines before the end.")
    @Nullable
    Integer lines;

    @Option(names = "-c", paramLabel = "BYTES", description = "Start this many bytes before the end.")
    @Nullable
    Long bytes;

    @Override
    protected int run(Api api, Terminal terminal) {
        if (stdout && stderr && !follow) {
            throw new CommandFailure("-stdout and -stderr go together only with -f");
        }
        TaskLog.Start start = start();
        Lookup.Found found =
                ofJob ? newestAllocation(Lookup.job(api, prefix)) : Lookup.byUuid(api, "allocation", prefix);
        AllocationInfo allocation = found.api().get(found.route()).as(AllocationInfo.class);
        Route logs = Route.of("client", "fs", "logs", found.id()).with("task", task(allocation.taskNames()));
        boolean moreMayCome = follow && !allocation.hasEnded();
        TaskLog out = new TaskLog(found.api(), logs.with("type", "stdout"), start, moreMayCome);
        TaskLog err = new TaskLog(found.api(), logs.with("type", "stderr"), start, moreMayCome);
        if (follow && stdout == stderr) {
            copyBoth(out, err, terminal);
        } else {
            (stderr ? err : out).copyTo(terminal.out());
        }
        return 0;
    }

    private static void copyBoth(TaskLog out, TaskLog err, Terminal terminal) {
        CompletableFuture<Void> errors = CompletableFuture.runAsync(() -> err.copyTo(terminal.err()));
        out.copyTo(terminal.out());
        try {
            if (!terminal.out().checkError()) {
                errors.join();
            }
        } catch (CompletionException e) {
            throw new CommandFailure(requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }

    private TaskLog.Start start() {
        if (lines != null && bytes != null) {
            throw new CommandFailure("give -n or -c, not both");
        }
        if ((lines != null && lines < 0) || (bytes != null && bytes < 0)) {
            throw new CommandFailure("-n and -c cannot be negative");
        }
        if (bytes != null) {
            return new TaskLog.LastBytes(bytes);
        }
        return tail || lines != null
                ? new TaskLog.LastLines(requireNonNullElse(lines, DEFAULT_LINES))
                : new TaskLog.Beginning();
    }

    private static Lookup.Found newestAllocation(Lookup.Found job) {
        AllocationInfo newest = job.api().get(job.route().then("allocations")).asList(AllocationInfo.class).stream()
                .max(Comparator.comparing(
                                (AllocationInfo each) -> each.clientStatus().equals("running"))
                        .thenComparingLong(AllocationInfo::createTime))
                .orElseThrow(() -> new CommandFailure("job \"%s\" has no allocations".formatted(job.id())));
        return new Lookup.Found(newest.id(), job.api(), Route.of("allocation", newest.id()));
    }

    private String task(Set<String> tasks) {
        String named = taskFlag.isEmpty() ? taskWord : taskFlag;
        if (named.isEmpty() && tasks.size() == 1) {
            return tasks.iterator().next();
        }
        if (!tasks.contains(named)) {
            throw new CommandFailure("name one of the allocation's tasks: " + String.join(", ", tasks));
        }
        return named;
    }
}
