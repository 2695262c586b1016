package muster.cli.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.cli.config.AgentConfig;
import muster.cli.config.DiscoveryConfig;
import muster.cli.terminal.CommandFailure;
import muster.client.discovery.DiscoveryAgent;
import muster.client.discovery.LocalClient;
import muster.client.discovery.Reloader;
import org.jspecify.annotations.Nullable;

/** The services, checks and watches that every agent has. */
record DiscoveryRole(DiscoveryAgent agent, Path dataDir, CompletableFuture<?> ready) implements Role {

    /** It calls the servers once the {@code earlier} roles are ready, since until then none would answer. */
    static DiscoveryRole start(
            AgentConfig config, Path dataDir, @Nullable LocalClient client, Reloader reloader, List<Role> earlier) {
        try {
            DiscoveryAgent agent = DiscoveryAgent.start(DiscoveryConfig.settings(config, dataDir), client, reloader);
            CompletableFuture<?>[] awaited = earlier.stream().map(Role::ready).toArray(CompletableFuture<?>[]::new);
            return new DiscoveryRole(
                    agent, dataDir, CompletableFuture.allOf(awaited).thenRun(agent::connect));
        } catch (IOException e) {
            throw new CommandFailure("service discovery: " + e.getMessage(), e);
        }
    }

    @Override
    public String awaited() {
        return "a server";
    }

    @Override
    public void reload(AgentConfig config) {
        agent.reload(DiscoveryConfig.settings(config, dataDir));
    }

    @Override
    public void close() {
        agent.close();
    }
}
