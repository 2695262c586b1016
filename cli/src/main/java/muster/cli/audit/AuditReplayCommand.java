package muster.cli.audit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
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
import muster.persistence.audit.OfflineJournal;
import muster.protocol.view.ClusterState;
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

    @Option(names = "-at", paramLabel = "WHEN", description = "Stop at " + Moments.FORMS + ". Default: the end.")
    String at = "";

    @Option(names = "-json", description = "Print the whole state, each list as its route gives it.")
    boolean json;

    @Option(names = "-full", description = "Fold every entry that is kept, instead of starting at a checkpoint.")
    boolean full;

    record Replayed(
            long index, String time, List<JobInfo> jobs, List<NodeInfo> nodes, List<AllocationInfo> allocations) {}

    @Override
    public int run(Terminal terminal) {
        if (full && !at.isEmpty()) {
            throw new CommandFailure("-full replays to the journal's end, so it cannot go with -at");
        }
        Instant now = Instant.now();
        Instant time = at.isEmpty() || Moments.isIndex(at) ? null : Moments.parse(at, now);
        if (time != null && time.isAfter(now)) {
            throw new CommandFailure(time + " is in the future");
        }
        OptionalLong last = Moments.isIndex(at) ? OptionalLong.of(Long.parseLong(at.strip())) : OptionalLong.empty();
        return source.read(terminal, (journal, progress) -> {
            ClusterState state = full
                    ? replayAll(journal, progress, terminal)
                    : time == null ? journal.replay(last, progress) : journal.replay(time, progress);
            if (json) {
                StateJson.write(state, terminal.out());
            } else {
                describe(state, new Report(terminal, false));
            }
            return 0;
        });
    }

    private static ClusterState replayAll(OfflineJournal journal, LongConsumer progress, Terminal terminal) {
        long began = System.nanoTime();
        ClusterState state = journal.replayAll(progress);
        terminal.err()
                .printf(
                        Locale.ROOT,
                        "Replayed to index %d in %.1f s%n",
                        state.index(),
                        (System.nanoTime() - began) / 1e9);
        return state;
    }

    /** Goes through the JSON, so that the tables are those of the live commands. */
    private static void describe(ClusterState state, Report report) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StateJson.write(state, bytes);
        Replayed replayed = Json.read(Json.parse(bytes.toString(StandardCharsets.UTF_8), "the state"), Replayed.class);
        report.line(Table.fields().field("Index", replayed.index()).field("Time", Words.time(replayed.time())));
        report.section("Jobs", JobInfo.table(replayed.jobs()));
        report.section("Nodes", NodeInfo.columns(replayed.nodes(), report).or("No nodes registered"));
        report.section("Allocations", AllocationInfo.table(replayed.allocations(), report));
    }
}
