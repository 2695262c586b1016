package muster.cli.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.RawReply;
import muster.cli.api.Route;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.http.StateJson;
import muster.persistence.IoFailures;
import muster.persistence.checkpoint.SnapshotFile;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshot",
        description = "Save the cluster's state as a file, and restore it.",
        subcommands = {
            SnapshotCommands.Inspect.class,
            SnapshotCommands.Restore.class,
            SnapshotCommands.Save.class,
            SnapshotCommands.State.class
        })
final class SnapshotCommands {
    private static final Route SNAPSHOT = Route.of("operator", "snapshot");
    private static final long LARGEST = 1L << 30;

    /** A server says nothing while it packs or stores the whole state. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

    private SnapshotCommands() {}

    private static byte[] read(Path file) {
        try {
            if (Files.size(file) > LARGEST) {
                throw new CommandFailure(file + " is larger than any snapshot: the limit is 1 GiB");
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new CommandFailure("cannot read %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
    }

    private static SnapshotFile open(Path file, byte[] bytes) {
        try {
            return SnapshotFile.read(bytes);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("%s: %s".formatted(file, e.getMessage()), e);
        }
    }

    @Command(
            name = "save",
            description = "Save the whole state. The file opens every secret in it, so only its owner may read it.",
            footer = {"", "Example:", "  muster operator snapshot save backup.snap"})
    static final class Save extends ApiCommand {
        @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: muster-state-TIME.snap.")
        Path file = Path.of("muster-state-" + Instant.now().getEpochSecond() + ".snap");

        @Option(names = "-stale", description = "Take this server's own state, even if there is no leader or journal.")
        boolean stale;

        @Override
        protected int run(Api api, Terminal terminal) {
            try (RawReply reply = api.raw("GET", SNAPSHOT.with("stale", stale ? true : null), null, LONGEST_SILENCE)) {
                byte[] bytes = reply.accepted().readAllBytes();
                if (!reply.header()
                        .apply("Digest")
                        .equals("sha-256=" + Bytes.sha256(Bytes.copyOf(bytes)).toBase64())) {
                    throw new CommandFailure("the snapshot arrived damaged, and was not saved");
                }
                write(bytes);
                terminal.out()
                        .printf(
                                "Saved the state at index %s to %s%n",
                                reply.header().apply("X-Nomad-Index"), file);
                return 0;
            } catch (IOException e) {
                throw api.unreachable(e);
            }
        }

        /** An earlier backup of the same name stays until this one is whole and on disk. */
        private void write(byte[] bytes) {
            Path folder = requireNonNullElse(file.toAbsolutePath().getParent(), file);
            try {
                Path draft = Files.createTempFile(folder, ".muster-", ".tmp");
                try {
                    Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(draft);
                }
                try (FileChannel directory = FileChannel.open(folder)) {
                    directory.force(true);
                }
            } catch (IOException e) {
                throw new CommandFailure("cannot write %s: %s".formatted(file, IoFailures.reason(e)), e);
            }
        }
    }

    @Command(
            name = "restore",
            description = "Replace the cluster's whole state, tokens included, with a snapshot's.",
            footer = {"", "Example:", "  muster operator snapshot restore backup.snap"})
    static final class Restore extends ApiCommand {
        @Parameters(paramLabel = "FILE", description = "What 'snapshot save' wrote.")
        Path file = Path.of("");

        @Override
        protected int run(Api api, Terminal terminal) {
            byte[] bytes = read(file);
            // It takes the same token. A refusal in the middle of an upload would look like a lost connection.
            api.get(Route.of("operator", "raft", "configuration"));
            try (RawReply reply = api.raw("PUT", SNAPSHOT, bytes, LONGEST_SILENCE)) {
                reply.accepted().readAllBytes();
                terminal.out()
                        .printf(
                                "Restored %s as index %s%n",
                                file, reply.header().apply("X-Nomad-Index"));
                return 0;
            } catch (IOException e) {
                throw api.unreachable(e);
            }
        }
    }

    @Command(
            name = "inspect",
            description = "Check a snapshot and say what it holds. No agent is needed.",
            footer = {"", "Example:", "  muster operator snapshot inspect backup.snap"})
    static final class Inspect implements Action {
        @Parameters(paramLabel = "FILE", description = "What 'snapshot save' wrote.")
        Path file = Path.of("");

        @Option(names = "-json", description = "Print JSON.")
        boolean json;

        @Override
        public int run(Terminal terminal) {
            byte[] bytes = read(file);
            SnapshotFile snapshot = open(file, bytes);
            ClusterState state = snapshot.state();
            ObjectNode summary = Json.object();
            ObjectNode meta = summary.putObject("Meta")
                    .put("Region", snapshot.region())
                    .put("Index", state.index())
                    .put("Time", state.time().toString())
                    .put("Size", bytes.length)
                    .put("Release", snapshot.release())
                    .put("Version", SnapshotFile.FORMAT_VERSION);
            for (var table : muster.protocol.row.Table.values()) {
                int count = state.stampsOf(table).rows().size();
                if (count > 0) {
                    summary.withArrayProperty("Stats")
                            .addObject()
                            .put("Name", table.name().toLowerCase(Locale.ROOT))
                            .put("Count", count);
                }
            }
            Report report = new Report(terminal, true);
            if (json) {
                report.json(summary);
                return 0;
            }
            Table fields = Table.fields();
            meta.forEachEntry((name, value) -> fields.field(name, value.asText()));
            report.line(fields);
            report.section(
                    "Contents",
                    Table.of(summary.path("Stats").valueStream().toList())
                            .column("Type", each -> each.path("Name").asText())
                            .column("Count", each -> each.path("Count").asText())
                            .or("Nothing"));
            return 0;
        }
    }

    @Command(
            name = "state",
            description = "Print a snapshot's jobs, nodes, allocations, evaluations and deployments as JSON.",
            footer = {"", "Example:", "  muster operator snapshot state backup.snap"})
    static final class State implements Action {
        @Parameters(paramLabel = "FILE", description = "What 'snapshot save' wrote.")
        Path file = Path.of("");

        @Override
        public int run(Terminal terminal) {
            try {
                StateJson.write(open(file, read(file)).state(), terminal.out());
                return 0;
            } catch (IOException e) {
                throw new CommandFailure("cannot print the state: " + IoFailures.reason(e), e);
            }
        }
    }
}
