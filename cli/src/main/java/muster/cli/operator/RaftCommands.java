package muster.cli.operator;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "raft",
        description = "List the servers that can lead. The name is Nomad's: Muster has no Raft.",
        subcommands = {RaftCommands.ListPeers.class, RaftCommands.RemovePeer.class})
final class RaftCommands {
    private static final Route RAFT = Route.of("operator", "raft");

    record Peer(String node, String id, String address, boolean leader, boolean voter) {}

    private RaftCommands() {}

    @Command(
            name = "list-peers",
            description = "List the servers that the leader hears.",
            footer = {"", "Example:", "  muster operator raft list-peers"})
    static final class ListPeers extends ReadCommand {
        @Option(names = "-stale", description = "Without a leader, list those that this server last knew.")
        boolean stale;

        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(RAFT.then("configuration").with("stale", stale ? true : null)),
                    report,
                    reply -> report.line(Table.of(Json.readList(reply.json().path("Servers"), Peer.class))
                            .column("Node", Peer::node)
                            .column("ID", Peer::id)
                            .column("Address", Peer::address)
                            .column("State", peer -> peer.leader() ? "leader" : "follower")
                            .column("Voter", Peer::voter)
                            .or("No peers")));
        }
    }

    @Command(
            name = "remove-peer",
            description = "Forget a dead server now, rather than after 45 s.",
            footer = {"", "Example:", "  muster operator raft remove-peer -peer-id ID"})
    static final class RemovePeer extends ApiCommand {
        @Option(names = "-peer-id", paramLabel = "ID", description = "The server's id.")
        String id = "";

        @Option(names = "-peer-address", paramLabel = "HOST:PORT", description = "Or its rpc address.")
        String address = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            if (id.isEmpty() == address.isEmpty()) {
                throw new CommandFailure("give either -peer-id or -peer-address");
            }
            api.delete(RAFT.then("peer").with("id", id).with("address", address));
            terminal.out().println("Removed peer " + id + address);
            return 0;
        }
    }
}
