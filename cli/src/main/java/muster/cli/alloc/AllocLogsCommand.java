package muster.cli.alloc;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "logs",
        description = "Print what a task wrote.",
        footer = {"", "Examples:", "  muster alloc logs 5b01", "  muster alloc logs -f -tail -n 20 -job hello"})
final class AllocLogsCommand extends ApiCommand {
    @Mixin
    TaskWords words = new TaskWords();

    @Option(names = "-job", description = "Take the first word as a job, and read its newest allocation.")
    boolean ofJob;

    @Option(names = "-stdout", description = "Standard output: the default, except that -f alone follows both.")
    boolean stdout;

    @Option(names = "-stderr", description = "Standard error.")
    boolean stderr;

    @Option(names = "-f", description = "Keep printing as the task writes.")
    boolean follow;

    @Mixin
    TailFlags tail = new TailFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        if (stdout && stderr && !follow) {
            throw new CommandFailure("-stdout and -stderr go together only with -f");
        }
        RemoteText.Start start = tail.start();
        Target found = Target.find(api, words.prefix, ofJob);
        Route logs = found.files("logs").with("task", found.task(words.task()));
        boolean moreMayCome = follow && !found.allocation().hasEnded();
        RemoteText out = new RemoteText(found.api(), logs.with("type", "stdout"), start, moreMayCome);
        RemoteText err = new RemoteText(found.api(), logs.with("type", "stderr"), start, moreMayCome);
        if (follow && stdout == stderr) {
            copyBoth(out, err, terminal);
        } else {
            (stderr ? err : out).copyTo(terminal.out());
        }
        return 0;
    }

    private static void copyBoth(RemoteText out, RemoteText err, Terminal terminal) {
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
}
