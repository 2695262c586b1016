package muster.client.servers;

import java.io.IOException;
import java.util.List;
import muster.client.state.StateFile;
import muster.client.state.StateFolder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the servers that a client has learned on disk, so that it can restart after all the configured ones were replaced. */
public final class ServerMemory {
    private static final Logger LOG = LoggerFactory.getLogger(ServerMemory.class);

    /** What was learned counts only beside the same configuration: another may name another cluster. */
    public record Known(List<String> configured, List<String> learned) {}

    private final ServerList servers;
    private final StateFile<Known> file;
    private @Nullable Known saved;

    public ServerMemory(ServerList servers, StateFolder state) {
        this.servers = servers;
        file = state.file("servers", Known.class);
    }

    /** Call it once the list is configured. */
    public void start() {
        try {
            file.read()
                    .filter(known -> known.configured().equals(servers.known().configured()))
                    .ifPresent(known -> servers.learn(known.learned(), true));
        } catch (IOException | IllegalArgumentException e) {
            LOG.warn("Starting with only the configured servers: {}", e.getMessage());
        }
        servers.onChange(this::save);
    }

    private synchronized void save() {
        Known known = servers.known();
        try {
            if (!known.equals(saved)) {
                file.write(known);
                saved = known;
            }
        } catch (IOException e) {
            LOG.warn("Cannot store the list of servers: {}", e.toString());
        }
    }
}
