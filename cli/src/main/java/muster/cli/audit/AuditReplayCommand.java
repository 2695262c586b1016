package muster.cli.audit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import muster.cli.api.Json;
import muster.cli.model.AllocationInfo;
import muster.cli.model.JobInfo;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.http.StateJson;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Rebuild the cluster's state from the journal, with no server running.",
        footer = {"", "Example:", "  muster audit replay -journal 127.0.0.1:9042 -at 812 -json"})
final class AuditReplayCommand implements Action {
    @Mixin
    JournalFlags source = new JournalFlags();

    @Option(names = "-at", paramLabel = "INDEX", description = "Stop after this entry. Default: the last.")
    @Nullable
    Long at;

    @Option(names = "-json", description = "Print the whole state, each list as its route gives it.")
    boolean json;

    record Replayed(
            long index, String time, List<JobInfo> jobs, List<NodeInfo> nodes, List<AllocationInfo> allocations) {}

    @Override
    public int run(Terminal terminal) {
        if (at != null && at < 0) {
            throw new CommandFailure("-at cannot be negative");
        }
        OptionalLong last = at == null ? OptionalLong.empty() : OptionalLong.of(at);
        return source.read(terminal, (journal, progress) -> {
            ClusterState state = journal.replay(last, progress);
            if (json) {
                StateJson.write(state, terminal.out());
            } else {
                describe(state, new Report(terminal.out(), false));
            }
            return 0;
        });
    }

    /** Goes through the JSON, so that the tables are those of the live commands. */
    private static void describe(ClusterState state, Report report) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StateJson.write(state, bytes);
        Replayed replayed = Json.read(Json.parse(bytes.toString(StandardCharsets.UTF_8), "the state"), Replayed.class);
        report.line(Table.fields().field("Index", replayed.index()).field("Time", Words.time(replayed.time())));
        report.section("Jobs", JobInfo.table(replayed.jobs()));
        report.section("Nodes", NodeInfo.table(replayed.nodes(), report));
        report.section("Allocations", AllocationInfo.table(replayed.allocations(), report));
    }
}
