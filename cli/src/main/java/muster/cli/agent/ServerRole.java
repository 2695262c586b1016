package muster.cli.agent;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.actors.Server;
import muster.actors.ServerStartException;
import muster.cli.config.AgentConfig;
import muster.cli.config.ServerConfig;
import muster.cli.terminal.CommandFailure;
import muster.http.HttpServer;
import muster.http.port.BindFailure;
import muster.protocol.agent.AgentApi;
import muster.protocol.agent.Diagnostics;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.Settings;
import muster.protocol.settings.SettingsCommand;

/** The server and the HTTP ports in front of it. */
record ServerRole(Server server, HttpServer http) implements Role {
    static ServerRole start(AgentConfig config, Path dataDir, AgentApi agent, Diagnostics diagnostics) {
        Server server;
        try {
            server = Server.start(ServerConfig.settings(config, dataDir));
        } catch (ServerStartException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
        server.ready().thenRun(() -> configureScheduler(server.controlPlane(), ServerConfig.scheduler(config)));
        try {
            return new ServerRole(
                    server, HttpServer.start(ServerConfig.http(config), server.controlPlane(), agent, diagnostics));
        } catch (BindFailure e) {
            server.close();
            throw new CommandFailure(e.getMessage(), e);
        }
    }

    /** The first server of a new cluster stores its settings. Whatever is stored by then wins. */
    private static void configureScheduler(ControlPlane control, SchedulerSettings settings) {
        if (control.view().stamp(Settings.SCHEDULER_ROW).modifyIndex() == 0) {
            control.submit(new SettingsCommand.ConfigureScheduler(settings, 0L), Origin.of("agent"))
                    .thenAccept(outcome -> {
                        if (outcome instanceof Refusal refusal && refusal.code() != Refusal.Code.CONFLICT) {
                            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
                                    .execute(() -> configureScheduler(control, settings));
                        }
                    });
        }
    }

    @Override
    public String awaited() {
        return server.controlPlane().status().journalProblem() == null ? "a leader" : "the journal";
    }

    @Override
    public CompletableFuture<?> ready() {
        return server.ready().toCompletableFuture();
    }

    @Override
    public void reload(AgentConfig config) {
        http.reload(ServerConfig.http(config));
    }

    /** HTTP goes last, so that requests in flight ride out the hand-over. */
    @Override
    public void close() {
        try (http) {
            server.close();
        }
    }
}
