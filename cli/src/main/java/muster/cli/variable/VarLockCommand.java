package muster.cli.variable;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ApiFailure;
import muster.cli.api.Patience;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Span;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Verbatim;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "lock",
        description = "Run a command while holding a variable's lock, and exit with its code.",
        footer = {"", "Example:", "  muster var lock locks/backup ./backup.sh"})
final class VarLockCommand extends ApiCommand implements Verbatim {
    /** Well within the second TTL that the servers wait before a lock lapses. */
    private static final long GRACE_SECONDS = 5;

    @Parameters(
            arity = "2..*",
            paramLabel = "WORD",
            description = "The path, an @FILE with Path and Items, or both; then the command.")
    List<String> words = new ArrayList<>();

    @Option(names = "-ttl", paramLabel = "TIME", description = "How long it lasts between renewals. Default: 15s.")
    String ttl = "15s";

    @Option(
            names = "-delay",
            paramLabel = "TIME",
            description = "How long others stay out after it went unrenewed. Default: 15s.")
    String delay = "15s";

    @Option(names = "-backoff", paramLabel = "TIME", description = "The pause between tries. Default: 1s.")
    String backoff = "1s";

    @Option(names = "-early-return", description = "Exit with 0 at once if another holds it.")
    boolean earlyReturn;

    @Option(names = "-max-retry", paramLabel = "N", description = "How many renewals in a row may fail. Default: 5.")
    int mostRetries = 5;

    @Option(names = "-shell", fallbackValue = "true", description = "With =false, run the command without a shell.")
    @Nullable
    Boolean shell;

    @Option(names = "-verbose", description = "Say what happens, on standard error.")
    boolean verbose;

    // Guarded by this, since a signal ends the command from another thread.
    private @Nullable Process child;
    private boolean finished;

    @Spec
    void endFlagsAtThePath(CommandSpec spec) {
        spec.parser().stopAtPositional(true);
    }

    @Override
    public void typed(List<String> all) {
        words = all.subList(all.size() - words.size(), all.size());
    }

    @Override
    protected int run(Api api, Terminal terminal) {
        List<String> rest = new ArrayList<>(words);
        String named = rest.get(0).startsWith("@") ? "" : rest.remove(0);
        VariableFile file = rest.get(0).startsWith("@")
                ? VariableFile.read(InputFiles.source(rest.remove(0).substring(1), terminal))
                : VariableFile.NONE;
        String path = named.isEmpty() ? file.path() : named;
        List<String> command = commandOf(rest, terminal);
        Duration pause = Span.aboveZero("-backoff", backoff);
        Duration lockDelay = Span.aboveZero("-delay", delay);
        HeldLock lock = new HeldLock(
                api.in(namespaceFlag().orElse(file.namespace())),
                VariableInfo.route(path),
                Span.aboveZero("-ttl", ttl));
        boolean held = lock.acquire(file.items(), lockDelay);
        if (!held && (verbose || earlyReturn)) {
            terminal.err().printf("\"%s\" is locked by another%n", path);
        }
        while (!held && !earlyReturn) {
            Patience.pause(pause);
            held = Patience.retrying(() -> lock.acquire(file.items(), lockDelay));
        }
        if (held && verbose) {
            terminal.err().printf("Locked \"%s\"%n", path);
        }
        return held ? runHolding(lock, command, terminal) : 0;
    }

    private List<String> commandOf(List<String> rest, Terminal terminal) {
        List<String> command = rest.indexOf("--") == 0 ? rest.subList(1, rest.size()) : rest;
        if (command.isEmpty()) {
            throw new CommandFailure("name the command to run while the lock is held");
        }
        return Boolean.FALSE.equals(shell)
                ? command
                : List.of(terminal.variable("SHELL").orElse("/bin/sh"), "-c", String.join(" ", command));
    }

    private int runHolding(HeldLock lock, List<String> command, Terminal terminal) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(lock, terminal)));
        try {
            CompletableFuture<String> lost = lock.keep(mostRetries);
            Process process = start(command);
            CompletableFuture.anyOf(lost, process.onExit()).join();
            if (process.isAlive()) {
                throw new CommandFailure("lost the lock, and stopped the command: " + lost.join());
            }
            return process.exitValue();
        } finally {
            finish(lock, terminal);
        }
    }

    private synchronized Process start(List<String> command) {
        if (finished) {
            throw new CommandFailure("interrupted");
        }
        try {
            child = new ProcessBuilder(command).inheritIO().start();
            return child;
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }

    /** The command must have ended before another can have the lock. */
    private synchronized void finish(HeldLock lock, Terminal terminal) {
        if (finished) {
            return;
        }
        finished = true;
        if (child != null && child.isAlive()) {
            stop(child.toHandle());
        }
        try {
            lock.release();
        } catch (ApiFailure e) {
            terminal.warn("the lock was not released, and will lapse: "
                    + (e.isConflict() ? "it is no longer held" : e.getMessage()));
        }
    }

    /** Its descendants too, since a shell need not pass a signal on. */
    private static void stop(ProcessHandle process) {
        List<ProcessHandle> family = withDescendants(process).toList();
        family.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(family.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, GRACE_SECONDS, TimeUnit.SECONDS)
                .join();
        family.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(VarLockCommand::withDescendants)
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }

    private static Stream<ProcessHandle> withDescendants(ProcessHandle process) {
        return Stream.concat(Stream.of(process), process.descendants());
    }
}
