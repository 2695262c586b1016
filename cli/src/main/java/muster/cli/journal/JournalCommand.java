package muster.cli.journal;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import muster.cli.process.CurrentProcess;
import muster.cli.terminal.Action;
import muster.cli.terminal.Terminal;
import muster.persistence.embedded.CassandraCommand;
import muster.persistence.embedded.JournalNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "journal",
        description = "Run one Cassandra node that holds the journal, in the foreground.",
        footer = {
            "",
            "Examples:",
            "  muster journal -data-dir /var/lib/muster/journal",
            "  muster journal -data-dir /var/lib/muster/journal -bind 10.0.0.1 -peers 10.0.0.1,10.0.0.2,10.0.0.3"
        })
public final class JournalCommand implements Action {
    @Option(names = "-data-dir", required = true, paramLabel = "DIR", description = "Where the data is kept.")
    Path dataDir = Path.of("");

    @Option(names = "-port", paramLabel = "N", description = "The CQL port, which servers dial. Default: 9042.")
    int port = 9042;

    @Option(
            names = "-storage-port",
            paramLabel = "N",
            description = "The port between a ring's nodes, the same on each. Default: the CQL port plus one.")
    @Nullable
    Integer storagePort;

    @Option(names = "-bind", paramLabel = "ADDRESS", description = "This node's address. Default: 127.0.0.1.")
    InetAddress address = InetAddress.getLoopbackAddress();

    @Option(
            names = "-peers",
            split = ",",
            paramLabel = "ADDRESS",
            description = "The ring's nodes, the same list on each. It cannot change once the ring holds data.")
    List<InetAddress> peers = new ArrayList<>();

    @Override
    public int run(Terminal terminal) {
        JournalNode node = new JournalNode(dataDir, address, port, requireNonNullElse(storagePort, port + 1), peers);
        List<String> command = CassandraCommand.prepare(node, List.of());
        node.exposureWarning().ifPresent(terminal::warn);
        terminal.out().printf("==> Starting the journal on %s; its log is %s%n", node.hostAndPort(), node.logFile());
        CurrentProcess.become(command, node.dataDir());
        return 0;
    }
}
