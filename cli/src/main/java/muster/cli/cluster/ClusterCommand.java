package muster.cli.cluster;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.cli.api.Patience;
import muster.cli.process.Signals;
import muster.cli.process.WorkFolder;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Installation;
import muster.cli.terminal.NextSteps;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.persistence.embedded.JournalNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "cluster",
        description = "Run a whole cluster on this machine until Ctrl-C, to try failover on.",
        footer = {"", "Example:", "  muster cluster -servers 3 -clients 2"})
public final class ClusterCommand implements Action {
    private static final int MOST_SERVERS = 9;
    private static final int MOST_CLIENTS = 20;
    private static final Duration POLL = Duration.ofMillis(250);

    @Option(names = "-servers", paramLabel = "N", description = "From 1 to " + MOST_SERVERS + ". Default: 3.")
    int servers = 3;

    @Option(names = "-clients", paramLabel = "N", description = "From 0 to " + MOST_CLIENTS + ". Default: 2.")
    int clients = 2;

    @Option(names = "-data-dir", paramLabel = "DIR", description = "Keep the state here. By default it is thrown away.")
    @Nullable
    Path dataDir;

    @Option(
            names = "-port",
            paramLabel = "N",
            description =
                    "The first server's HTTP port. Agents are 10 apart, and clients start 1000 higher. Default: 4646.")
    int port = 4646;

    private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();

    @Override
    public int run(Terminal terminal) {
        if (servers < 1 || servers > MOST_SERVERS || clients < 0 || clients > MOST_CLIENTS) {
            throw new CommandFailure("give 1 to %d servers and 0 to %d clients".formatted(MOST_SERVERS, MOST_CLIENTS));
        }
        Signals.onStop(() -> stopping.complete(true));
        PrintStream out = terminal.out();
        try (WorkFolder folder = WorkFolder.claim(Optional.ofNullable(dataDir));
                LocalCluster cluster = LocalCluster.launch(folder.path(), port, servers, clients)) {
            out.printf(
                    "==> Starting a journal, %s and %s in %s%n",
                    Words.count(servers, "server"), Words.count(clients, "client"), folder);
            if (becomesReady(cluster, out)) {
                out.printf("==> The cluster is ready%n%n%s%n%n%s%n", processes(cluster), nextSteps(cluster.entrance()));
                out.println("Kill a server to see another take over. Ctrl-C stops everything.");
                reportExits(cluster, out);
                stopping.join();
            }
            out.println("==> Stopping the cluster");
        }
        return 0;
    }

    private static String nextSteps(LocalAgent entrance) {
        return NextSteps.at(entrance.address(), Optional.of(entrance.consulAddress()));
    }

    /** False if the user gives up first. */
    private boolean becomesReady(LocalCluster cluster, PrintStream out) {
        Progress progress = new Progress(out::println);
        CompletableFuture<String> journalEnded = cluster.journal().onExit().toCompletableFuture();
        for (Optional<String> awaited = cluster.awaited(); awaited.isPresent(); awaited = cluster.awaited()) {
            progress.waitingFor(awaited.get());
            Patience.pause(POLL);
            if (stopping.isDone()) {
                return false;
            }
            if (journalEnded.isDone()) {
                throw new CommandFailure("journal: " + journalEnded.join());
            }
            for (LocalCluster.Running each : cluster.agents()) {
                if (!each.process().isAlive()) {
                    throw new CommandFailure("%s did not start: %s"
                            .formatted(each.agent().name(), each.agent().lastLogLine()));
                }
            }
        }
        return true;
    }

    private record Listed(String name, String address, String consul, String dns, long pid, Path log) {}

    private static Table processes(LocalCluster cluster) {
        JournalNode journal = cluster.journal().node();
        List<Listed> all = new ArrayList<>();
        all.add(new Listed(
                "journal", journal.hostAndPort(), "", "", cluster.journal().pid(), journal.logFile()));
        cluster.agents()
                .forEach(each -> all.add(new Listed(
                        each.agent().name(),
                        each.agent().address(),
                        each.agent().consulAddress(),
                        each.agent().dnsAddress(),
                        each.process().pid(),
                        each.agent().logFile())));
        return Table.of(all)
                .column("Name", Listed::name)
                .column("Address", Listed::address)
                .column("Consul API", Listed::consul)
                .column("DNS", Listed::dns)
                .column("PID", Listed::pid)
                .column("Log", Listed::log)
                .table();
    }

    private void reportExits(LocalCluster cluster, PrintStream out) {
        JournalNode node = cluster.journal().node();
        List<String> journal = List.of(
                Installation.launcher().toString(), "journal", "-data-dir=" + node.dataDir(), "-port=" + node.port());
        reportExit(cluster.journal().onExit(), "The journal", journal, out);
        cluster.agents()
                .forEach(each -> reportExit(
                        each.process().onExit(),
                        each.agent().name(),
                        each.agent().command(),
                        out));
    }

    private void reportExit(CompletionStage<?> exit, String name, List<String> command, PrintStream out) {
        exit.thenRun(() -> {
            if (!stopping.isDone()) {
                out.printf(
                        "==> %s has ended. To bring it back, in another terminal:%n    %s%n",
                        name, Words.forShell(command));
            }
        });
    }
}
