package muster.cli.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiFailure;
import muster.cli.api.Route;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import muster.persistence.embedded.EmbeddedCassandra;
import muster.persistence.embedded.JournalNode;

/** A journal, servers and clients on this machine, each in a JVM of its own. None outlives this process. */
final class LocalCluster implements AutoCloseable {
    private static final int PORTS_PER_AGENT = 10;
    private static final int FIRST_CLIENT_OFFSET = 1000;
    private static final int JOURNAL_OFFSET = 3;
    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);

    private final EmbeddedCassandra journal;
    private final List<Running> servers = new ArrayList<>();
    private final List<Running> clients = new ArrayList<>();

    record Running(LocalAgent agent, Process process) {}

    private LocalCluster(EmbeddedCassandra journal) {
        this.journal = journal;
    }

    /** Starts everything at once: servers wait for the journal by themselves, and clients for the servers. */
    static LocalCluster launch(Path root, int firstPort, int serverCount, int clientCount) {
        JournalNode node = JournalNode.alone(root.resolve("journal"), firstPort + JOURNAL_OFFSET);
        LocalCluster cluster = new LocalCluster(EmbeddedCassandra.launch(node));
        List<LocalAgent> servers = IntStream.range(0, serverCount)
                .mapToObj(at -> LocalAgent.server(at + 1, root, firstPort + at * PORTS_PER_AGENT, node))
                .toList();
        try {
            servers.forEach(server -> cluster.servers.add(new Running(server, server.start())));
            for (int at = 0; at < clientCount; at++) {
                int port = firstPort + FIRST_CLIENT_OFFSET + at * PORTS_PER_AGENT;
                LocalAgent client = LocalAgent.client(at + 1, root, port, servers);
                cluster.clients.add(new Running(client, client.start()));
            }
            return cluster;
        } catch (CommandFailure e) {
            cluster.close();
            throw e;
        }
    }

    EmbeddedCassandra journal() {
        return journal;
    }

    List<Running> agents() {
        return Stream.concat(servers.stream(), clients.stream()).toList();
    }

    /** A client if there is one, since it goes on answering whichever server is killed. */
    LocalAgent entrance() {
        return (clients.isEmpty() ? servers : clients).get(0).agent;
    }

    /** What the cluster still lacks before it can run jobs, if anything. */
    Optional<String> awaited() {
        try {
            for (Running server : servers) {
                if (api(server)
                        .get(Route.of("status", "leader"))
                        .json()
                        .asText()
                        .isEmpty()) {
                    return Optional.of("a leader");
                }
            }
            long ready = api(servers.get(0)).get(Route.of("nodes")).asList(NodeInfo.class).stream()
                    .filter(node -> node.status().equals("ready"))
                    .count();
            return ready < clients.size() ? Optional.of("the clients") : Optional.empty();
        } catch (ApiFailure notYet) {
            return Optional.of("the journal and the servers");
        }
    }

    /** Clients go first, while there are servers to hear that their tasks have ended. */
    @Override
    public void close() {
        stop(clients);
        stop(servers);
        journal.kill();
    }

    private static Api api(Running server) {
        return new Api(server.agent.address(), "", null, "-address");
    }

    private static void stop(List<Running> agents) {
        agents.forEach(each -> each.process.destroy());
        for (Running each : agents) {
            each.process
                    .onExit()
                    .completeOnTimeout(each.process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
            each.process.destroyForcibly().onExit().join();
        }
    }
}
