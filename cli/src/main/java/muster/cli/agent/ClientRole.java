package muster.cli.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import muster.cli.config.AgentConfig;
import muster.cli.config.ClientConfig;
import muster.cli.config.Keys;
import muster.cli.terminal.CommandFailure;
import muster.client.ClientAgent;
import muster.client.discovery.LocalClient;
import muster.protocol.agent.Diagnostics;

/** The client, which runs tasks. */
final class ClientRole implements Role {
    private final ClientAgent client;
    private final Path dataDir;
    private boolean stopsTasks;

    private ClientRole(ClientAgent client, Path dataDir, boolean stopsTasks) {
        this.client = client;
        this.dataDir = dataDir;
        this.stopsTasks = stopsTasks;
    }

    static ClientRole start(AgentConfig config, Path dataDir, Diagnostics diagnostics) {
        try {
            return new ClientRole(
                    ClientAgent.start(ClientConfig.settings(config, dataDir), diagnostics),
                    dataDir,
                    config.get(Keys.STOP_TASKS_ON_EXIT));
        } catch (IOException | IllegalArgumentException e) {
            throw new CommandFailure("client: " + e.getMessage(), e);
        }
    }

    Diagnostics.OwnNode describe() {
        return client.describe();
    }

    LocalClient forDiscovery() {
        return client.forDiscovery();
    }

    @Override
    public String awaited() {
        return "a server to register this node";
    }

    @Override
    public CompletableFuture<?> ready() {
        return client.registered();
    }

    @Override
    public void reload(AgentConfig config) {
        stopsTasks = config.get(Keys.STOP_TASKS_ON_EXIT);
        client.reload(ClientConfig.settings(config, dataDir));
    }

    @Override
    public void close() {
        try (client) {
            if (stopsTasks) {
                client.stopTasks();
            }
        }
    }
}
