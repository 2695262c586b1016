package muster.cli.agent;

import java.util.concurrent.CompletableFuture;
import muster.actors.Server;
import muster.actors.ServerStartException;
import muster.cli.config.AgentConfig;
import muster.cli.config.ServerConfig;
import muster.cli.terminal.CommandFailure;
import muster.http.HttpServer;
import muster.http.edge.BindFailure;
import muster.protocol.agent.AgentApi;

/** The server and the HTTP ports in front of it. */
record ServerRole(Server server, HttpServer http) implements Role {
    static ServerRole start(AgentConfig config, AgentApi agent) {
        Server server;
        try {
            server = Server.start(ServerConfig.settings(config));
        } catch (ServerStartException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
        try {
            return new ServerRole(server, HttpServer.start(ServerConfig.http(config), server.controlPlane(), agent));
        } catch (BindFailure e) {
            server.close();
            throw new CommandFailure(e.getMessage(), e);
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
