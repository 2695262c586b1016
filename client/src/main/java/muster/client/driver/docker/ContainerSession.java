package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.ExecSession;
import muster.client.driver.docker.engine.Call;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.Frames;
import muster.client.driver.docker.engine.Request;
import muster.client.os.ProcessStat;
import muster.client.os.Signal;
import muster.client.os.SystemFiles;
import muster.client.os.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command that the engine runs inside a container. */
final class ContainerSession implements ExecSession {
    private static final Logger LOG = LoggerFactory.getLogger(ContainerSession.class);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int END_OF_INPUT = 4;
    private static final int KILLED = 137;

    private final Engine engine;
    private final String container;
    private final String id;
    private final boolean terminal;
    private final Call call;
    private final List<Pipe> outputs = List.of(Pipe.open(), Pipe.open());
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    private ContainerSession(Engine engine, String container, String id, boolean terminal) throws IOException {
        this.engine = engine;
        this.container = container;
        this.id = id;
        this.terminal = terminal;
        call = engine.newCall();
    }

    static ContainerSession open(Engine engine, String container, List<String> command, @Nullable Size size)
            throws IOException {
        ObjectNode wanted = Engine.object().put("Tty", size != null);
        if (size != null) {
            wanted.putArray("ConsoleSize").add(size.rows()).add(size.columns());
        }
        Request start = Request.post("containers", container, "exec");
        ObjectNode description = wanted.deepCopy()
                .put("AttachStdin", true)
                .put("AttachStdout", true)
                .put("AttachStderr", true);
        command.forEach(description.putArray("Cmd")::add);
        String id = engine.ask(start.json(description), Engine.BRIEF).path("Id").asText();
        ContainerSession session = new ContainerSession(engine, container, id, size != null);
        try {
            engine.send(
                    session.call,
                    Request.post("exec", id, "start")
                            .header("Connection", "Upgrade")
                            .header("Upgrade", "tcp")
                            .json(wanted));
        } catch (IOException e) {
            session.close();
            throw e;
        }
        Threads.start("container-exec", session::relay);
        if (size != null) {
            // Engines before API 1.42 take the size only now.
            session.resize(size);
        }
        return session;
    }

    private void relay() {
        try (Pipe.SinkChannel out = outputs.get(Frames.STDOUT).sink();
                Pipe.SinkChannel err = outputs.get(Frames.STDERR).sink()) {
            Frames.read(call.body(), terminal, (stream, bytes) -> {
                while (bytes.hasRemaining()) {
                    (stream == Frames.STDOUT ? out : err).write(bytes);
                }
            });
        } catch (IOException e) {
            // An engine resets the connection of a command that ended without reading its input.
            LOG.debug("The output of a command in container {} has ended: {}", container, e.toString());
        }
        try {
            JsonNode state = state();
            while (state.path("Running").asBoolean() && !exit.isDone() && Threads.pause(POLL)) {
                state = state();
            }
            exit.complete(state.path("ExitCode").asInt(KILLED));
        } catch (IOException wentWithItsContainer) {
            exit.complete(KILLED);
        }
    }

    private JsonNode state() throws IOException {
        return engine.ask(Request.get("exec", id, "json"), Engine.BRIEF);
    }

    @Override
    public OutputStream stdin() {
        OutputStream input = call.output();
        return !terminal
                ? input
                : new OutputStream() {
                    @Override
                    public void write(int value) throws IOException {
                        input.write(value);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        input.write(bytes, offset, length);
                    }

                    /** A terminal cannot be closed in one direction: its user would type Ctrl-D. */
                    @Override
                    public void close() throws IOException {
                        input.write(END_OF_INPUT);
                    }
                };
    }

    @Override
    public InputStream stdout() {
        return Channels.newInputStream(outputs.get(Frames.STDOUT).source());
    }

    @Override
    public InputStream stderr() {
        return Channels.newInputStream(outputs.get(Frames.STDERR).source());
    }

    @Override
    public void resize(Size size) {
        try {
            if (terminal) {
                engine.ask(
                        Request.post("exec", id, "resize")
                                .with("h", size.rows())
                                .with("w", size.columns()),
                        Engine.BRIEF);
            }
        } catch (IOException e) {
            LOG.debug("Cannot resize a terminal in container {}: {}", container, e.getMessage());
        }
    }

    @Override
    public CompletableFuture<Integer> exit() {
        return exit.copy();
    }

    @Override
    public void close() {
        if (!exit.isDone()) {
            kill();
            exit.complete(KILLED);
        }
        call.close();
        for (Pipe pipe : outputs) {
            try {
                pipe.sink().close();
                pipe.source().close();
            } catch (IOException e) {
                LOG.debug("Cannot close a pipe: {}", e.getMessage());
            }
        }
    }

    /** The API cannot end a command. Its number is the engine's, so the process is first shown to be in this container. */
    private void kill() {
        try {
            JsonNode state = state();
            int pid = state.path("Running").asBoolean() ? state.path("Pid").asInt() : 0;
            ProcessStat.of(pid)
                    .filter(process -> SystemFiles.read("/proc/" + pid + "/cgroup")
                            .orElse("")
                            .contains(container))
                    .map(ProcessStat::id)
                    .ifPresent(process -> {
                        process.sendToGroup(Signal.SIGKILL);
                        process.send(Signal.SIGKILL);
                    });
        } catch (IOException e) {
            LOG.debug("Cannot end a command in container {}: {}", container, e.getMessage());
        }
    }
}
