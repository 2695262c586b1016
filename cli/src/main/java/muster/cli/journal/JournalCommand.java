package muster.cli.journal;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import muster.cli.process.CurrentProcess;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import muster.persistence.cassandra.PemFiles;
import muster.persistence.embedded.CassandraCommand;
import muster.persistence.embedded.JournalGuard;
import muster.persistence.embedded.JournalNode;
import muster.protocol.tls.Credentials;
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
            "  muster journal -data-dir /var/lib/muster/journal -bind 10.0.0.1 -password-file journal.password"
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

    @Option(
            names = "-password-file",
            paramLabel = "FILE",
            description = "Holds the password that servers must give. Needed beyond loopback.")
    @Nullable
    Path passwordFile;

    @Option(
            names = "-ca-file",
            paramLabel = "FILE",
            description = "With the next two, turns TLS on. A ring beyond loopback needs them.")
    @Nullable
    Path authority;

    @Option(
            names = "-cert-file",
            paramLabel = "FILE",
            description = "This node's certificate, which names its address.")
    @Nullable
    Path certificate;

    @Option(names = "-key-file", paramLabel = "FILE", description = "Its key.")
    @Nullable
    Path key;

    @Option(names = "-allow-insecure-network", description = "Listen beyond loopback without them.")
    boolean allowInsecure;

    @Override
    public int run(Terminal terminal) {
        JournalNode node = new JournalNode(dataDir, address, port, requireNonNullElse(storagePort, port + 1), peers);
        JournalGuard guard = new JournalGuard(password(terminal), credentials());
        guard.gap(node).ifPresent(gap -> {
            if (!allowInsecure) {
                throw new CommandFailure(
                        "refusing to listen beyond loopback: %s. On a network you trust, give -allow-insecure-network"
                                .formatted(gap));
            }
            terminal.warn(gap);
        });
        List<String> command = CassandraCommand.prepare(node, guard, List.of());
        terminal.out().printf("==> Starting the journal on %s; its log is %s%n", node.hostAndPort(), node.logFile());
        CurrentProcess.become(command, node.dataDir());
        return 0;
    }

    private @Nullable String password(Terminal terminal) {
        if (passwordFile == null) {
            return null;
        }
        String password = new String(InputFiles.bytes(passwordFile.toString(), terminal), StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .strip();
        if (password.isEmpty()) {
            throw new CommandFailure(passwordFile + " holds no password");
        }
        return password;
    }

    private @Nullable Credentials credentials() {
        long given =
                Stream.of(authority, certificate, key).filter(Objects::nonNull).count();
        if (given == 0) {
            return null;
        }
        if (given < 3) {
            throw new CommandFailure("-ca-file, -cert-file and -key-file go together");
        }
        try {
            return PemFiles.credentials(authority, certificate, key);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
    }
}
