package muster.client.access;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.api.port.UnixPorts;
import muster.client.os.HeldFile;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.task.hook.TaskHook;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a task the agent's API at {@code secrets/api.sock}, where it needs a token but no address and no certificate. */
public final class TaskSocket implements TaskHook {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSocket.class);
    private static final String NAME = "api.sock";

    /** A container's user is not known here. The folder keeps others out. */
    private static final int MODE = 0b110_110_110;

    private final TaskContext task;
    private final UnixPorts ports;
    private @Nullable Closeable listening;
    private volatile Map<String, String> environment = Map.of();

    private TaskSocket(TaskContext task, UnixPorts ports) {
        this.task = task;
        this.ports = ports;
    }

    public static Factory factory(UnixPorts ports) {
        return task -> Optional.of(new TaskSocket(task, ports));
    }

    @Override
    public CompletableFuture<?> prepare() {
        restore();
        return CompletableFuture.completedFuture(true);
    }

    /** Few tasks use the socket, so none fails for want of it. */
    @Override
    public void restore() {
        // Through the held folder the path is short enough for a socket, however deep the folder lies.
        try (HeldFile secrets =
                new TaskFiles(task).folder(task.folder().secrets(task.spec().name()))) {
            Path file = secrets.path().resolve(NAME);
            close();
            Files.deleteIfExists(file);
            listening = ports.listen(file);
            try (HeldFile socket = HeldFile.at(file)) {
                if (socket.place().equals(secrets.place().resolve(NAME))
                        && Files.getAttribute(socket.path(), "unix:nlink").equals(1)) {
                    Files.setAttribute(socket.path(), "unix:mode", MODE);
                }
            }
            environment =
                    Map.of("NOMAD_UNIX_ADDR", task.environment().interpolate("unix://${NOMAD_SECRETS_DIR}/" + NAME));
        } catch (IOException e) {
            LOG.warn(
                    "Task {} in {} has no API socket: {}",
                    task.spec().name(),
                    task.folder().root(),
                    TaskFiles.explain(e));
        }
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public void close() {
        Closer.closeQuietly(listening);
    }
}
