package muster.it.bench;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Http;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Ports;

/** The cluster that is measured: the one that a property names, or else one that is started for the purpose. */
record Target(List<InetSocketAddress> addresses, List<Agent> servers, List<Journal> journal) implements AutoCloseable {
    /** All load comes from one address. */
    private static final String ANY_CONNECTIONS = "limits { http_max_conns_per_client = 0 }";

    private static final int CONSUL_OFFSET = 3;

    static Target nomad() {
        return named("muster.bench.http", 3, 0);
    }

    static Target consul() {
        return named("muster.bench.consul", 1, CONSUL_OFFSET);
    }

    private static Target named(String property, int servers, int portOffset) {
        String given = System.getProperty(property, "");
        if (given.isEmpty()) {
            return started(servers, portOffset);
        }
        List<InetSocketAddress> addresses = Stream.of(given.split(",", -1))
                .map(text -> new InetSocketAddress(
                        text.substring(0, text.lastIndexOf(':')),
                        Integer.parseInt(text.substring(text.lastIndexOf(':') + 1))))
                .toList();
        return new Target(addresses, List.of(), List.of());
    }

    static Target started(int count, int portOffset) {
        Path root = Installed.scratch("bench");
        int nodes = Integer.getInteger("muster.bench.journals", 1);
        int port = Ports.free(2);
        List<String> hosts =
                IntStream.rangeClosed(1, nodes).mapToObj(n -> "127.0.0." + n).toList();
        List<Journal> journal = hosts.stream()
                .map(host -> Journal.node(root, host, port, hosts).start())
                .toList();
        String more = "%s\njournal { replication_factor = %d }".formatted(ANY_CONNECTIONS, nodes);
        List<String> contactPoints = journal.stream().map(Journal::address).toList();
        List<Agent> servers = IntStream.range(0, count)
                .mapToObj(n -> Agent.server(root, "server-" + n, Ports.free(4), contactPoints, more))
                .toList();
        Target target = new Target(
                servers.stream()
                        .map(server -> local(server.httpPort() + portOffset))
                        .toList(),
                servers,
                journal);
        try {
            journal.forEach(Journal::awaitOpen);
            servers.forEach(Agent::start);
            servers.forEach(Agent::awaitWrites);
        } catch (RuntimeException | AssertionError e) {
            target.close();
            throw e;
        }
        return target;
    }

    private static InetSocketAddress local(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Empty for a cluster that was named, which brings clients of its own. */
    List<InetSocketAddress> rpcAddresses() {
        return servers.stream().map(server -> local(server.httpPort() + 1)).toList();
    }

    List<InetSocketAddress> consulAddresses() {
        return servers.stream()
                .map(server -> local(server.httpPort() + CONSUL_OFFSET))
                .toList();
    }

    InetSocketAddress first() {
        return addresses.get(0);
    }

    Http http() {
        return new Http("http://" + first().getHostString() + ":" + first().getPort());
    }

    @Override
    public void close() {
        servers.forEach(Agent::close);
        journal.forEach(Journal::close);
    }
}
