package muster.it.journal;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Ledger;
import muster.it.support.Ports;
import muster.it.support.Repeating;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three Cassandra nodes that each keep a copy. */
class RingIT {
    private static final List<String> HOSTS = List.of("127.0.0.1", "127.0.0.2", "127.0.0.3");
    private static final int WRITES_PER_FAULT = 100;

    private final Path root = Installed.scratch("ring");
    private final int port = Ports.free(2);
    private final List<Journal> ring =
            HOSTS.stream().map(host -> Journal.node(root, host, port, HOSTS)).toList();
    private final Agent server = Agent.server(
            root, "server", Ports.free(4), ring.stream().map(Journal::address).toList(), "");

    @AfterEach
    void stop() {
        server.close();
        ring.forEach(Journal::close);
    }

    /** Each node in turn, so that the server's coordinator is among them. */
    @Test
    void pausingOrKillingOneNodeLosesNothing() {
        ring.forEach(Journal::start);
        ring.forEach(Journal::awaitOpen);
        server.start().awaitWrites();
        Ledger ledger = new Ledger(() -> List.of(server));

        Repeating load = new Repeating(Duration.ofMillis(5), ledger::step);
        try (load) {
            ledger.awaitMoreWrites(WRITES_PER_FAULT);
            for (Journal node : ring) {
                node.program().signal("STOP");
                ledger.awaitMoreWrites(WRITES_PER_FAULT);
                node.program().signal("CONT");
                ledger.awaitMoreWrites(WRITES_PER_FAULT);
            }
            ring.get(0).program().kill();
            ledger.awaitMoreWrites(WRITES_PER_FAULT);
        }

        System.out.println(
                "The longest pause between writes was " + ledger.longestPause().toMillis() + " ms");
        ledger.assertNothingLost();
        ring.get(1).verify();
    }
}
