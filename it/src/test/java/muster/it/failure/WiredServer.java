package muster.it.failure;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Cable;
import muster.it.support.Journal;
import muster.it.support.Ports;

/** A server whose links to its peers, its clients and the journal each run through a cable that can be cut. */
record WiredServer(Agent agent, Cable peers, Cable clients, Cable journal) implements AutoCloseable {
    /** The server listens on 127.0.0.1 and tells others to dial this address, where its cables begin. */
    private static final String ADVERTISED = "127.0.0.2";

    static WiredServer create(Path root, String name, Journal journal, String more) {
        int http = Ports.free(4);
        int journalPort = Ports.free();
        String advertise = "advertise { rpc = \"%s\", serf = \"%s\" }\n".formatted(ADVERTISED, ADVERTISED);
        return new WiredServer(
                Agent.server(root, name, http, List.of("127.0.0.1:" + journalPort), advertise + more),
                inFrontOf(http + 2),
                inFrontOf(http + 1),
                new Cable(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), journalPort),
                        new InetSocketAddress(journal.host(), journal.port())));
    }

    private static Cable inFrontOf(int port) {
        return new Cable(
                new InetSocketAddress(ADVERTISED, port), new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    String rpcAddress() {
        return ADVERTISED + ":" + (agent.httpPort() + 1);
    }

    @Override
    public void close() {
        agent.close();
        Stream.of(peers, clients, journal).forEach(Cable::close);
    }
}
