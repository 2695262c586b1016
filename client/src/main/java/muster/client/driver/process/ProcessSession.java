package muster.client.driver.process;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.ExecSession;
import muster.client.os.Conduit;
import muster.client.os.ExitWatcher;
import muster.client.os.Namespaces;
import muster.client.os.ProcessId;
import muster.client.os.Signal;
import muster.client.os.Spawn;
import org.jspecify.annotations.Nullable;

/** A child of the agent that has been put inside a supervised task. */
final class ProcessSession implements ExecSession {
    private static final String SCRIPT = Enclosure.ENTER + "exec \"$@\"";
    private static final int END_OF_INPUT = 4;

    private final ProcessId process;
    private final boolean terminal;
    /** Input, output and errors; or only a terminal. */
    private final List<Conduit> conduits;

    private final CompletableFuture<Integer> exit;

    private ProcessSession(ProcessId process, boolean terminal, List<Conduit> conduits, ExitWatcher exits) {
        this.process = process;
        this.terminal = terminal;
        this.conduits = conduits;
        // What it has left running may hold the pipes open for ever.
        exit = exits.watchChild(process).whenComplete((code, failure) -> conduits.forEach(Conduit::stopWaiting));
    }

    /** @param carried the supervisor's environment */
    static ProcessSession open(
            Enclosure enclosure,
            ProcessId supervisor,
            List<String> carried,
            List<String> command,
            @Nullable Size size,
            ExitWatcher exits)
            throws IOException {
        if (command.isEmpty()) {
            throw new IOException("the command is empty");
        }
        List<String> argv = new ArrayList<>(List.of(Supervisor.SHELL, "-c", SCRIPT, "muster-exec"));
        argv.addAll(enclosure.arguments(command));
        List<Conduit.Pair> pairs = new ArrayList<>();
        try {
            Spawn.Streams streams = connect(pairs, size, enclosure.uid());
            ProcessId process = enclosure.namespaces().isEmpty()
                    ? Spawn.detached(argv, carried, streams)
                    : Namespaces.apart(thread -> {
                        for (Namespaces.Kind kind : new TreeSet<>(enclosure.namespaces())) {
                            thread.enter(kind, kind.of(supervisor.pid()));
                        }
                        return Spawn.detached(argv, carried, streams);
                    });
            return new ProcessSession(
                    process,
                    size != null,
                    pairs.stream().map(Conduit.Pair::near).toList(),
                    exits);
        } catch (IOException | RuntimeException e) {
            pairs.forEach(pair -> pair.near().close());
            throw e;
        } finally {
            pairs.forEach(Conduit.Pair::handedOver);
        }
    }

    private static Spawn.Streams connect(List<Conduit.Pair> pairs, @Nullable Size size, int uid) throws IOException {
        if (size != null) {
            pairs.add(Conduit.terminal());
            pairs.get(0).near().resize(size.rows(), size.columns());
        } else {
            for (int stream = 0; stream < 3; stream++) {
                pairs.add(Conduit.pipe(stream == 0));
            }
        }
        if (uid >= 0) {
            // So that the command can open /dev/stdout and its like.
            for (Conduit.Pair pair : pairs) {
                Files.setAttribute(pair.far(), "unix:uid", uid);
            }
        }
        return size != null
                ? Spawn.Streams.terminal(pairs.get(0).far())
                : new Spawn.Streams(
                        pairs.get(0).far(), pairs.get(1).far(), pairs.get(2).far(), false);
    }

    @Override
    public OutputStream stdin() {
        Conduit input = conduits.get(0);
        // A terminal cannot be closed in one direction: its user would type Ctrl-D.
        return input.output(terminal ? () -> input.output(() -> {}).write(END_OF_INPUT) : input::close);
    }

    @Override
    public InputStream stdout() {
        return conduits.get(terminal ? 0 : 1).input();
    }

    @Override
    public InputStream stderr() {
        return terminal ? InputStream.nullInputStream() : conduits.get(2).input();
    }

    @Override
    public void resize(Size size) {
        if (terminal) {
            conduits.get(0).resize(size.rows(), size.columns());
        }
    }

    @Override
    public CompletableFuture<Integer> exit() {
        return exit.copy();
    }

    void kill() {
        process.sendToGroup(Signal.SIGKILL);
    }

    @Override
    public void close() {
        if (terminal) {
            // A shell passes this on to its jobs, which are in groups of their own.
            process.send(Signal.SIGHUP);
        }
        conduits.forEach(Conduit::close);
        kill();
    }
}
