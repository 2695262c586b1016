package muster.it.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import muster.actors.leader.Sequencer;
import muster.persistence.checkpoint.Checkpoints;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.checkpoint.SnapshotFile;
import muster.persistence.history.MemoryJournal;
import muster.persistence.index.Indexer;
import muster.persistence.index.Segment;
import muster.persistence.keys.Keystore;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.entity.Command;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Write;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import org.pcollections.TreePMap;

/** Writes all that a small cluster stores into a folder, and reads its journal back. A table's row is a line. */
final class SmallCluster {
    static final String SECRET = "correct horse";

    private final MemoryJournal journal = new MemoryJournal();
    private final Checkpoints checkpoints =
            journal.storage().withKeys(Fixtures.KEYS).checkpoints();
    private final Random random = new Random(1);
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private Snapshot snapshot = Snapshot.EMPTY;

    private SmallCluster() {}

    static void writeTo(Path folder) throws IOException {
        SmallCluster cluster = new SmallCluster();
        cluster.live();
        ClusterState state = cluster.snapshot.state();
        new Keystore(folder.resolve("keystore")).add(Fixtures.KEY);
        Files.write(folder.resolve("journal.txt"), cluster.rows());
        Files.write(folder.resolve("backup.snap"), new SnapshotFile("global", "first", state).write());
        Files.writeString(folder.resolve("state.txt"), Description.of(state) + "\n");
    }

    /** Long enough for one segment of the audit index. */
    private void live() {
        append(new Sequencer(1, permit -> true, checkpoints)
                .elect(snapshot, "server-1", Fixtures.KEY.id(), now)
                .batch());
        write(new NodeCommand.Register(SampleNodes.node("worker"), Node.hashOf(SampleNodes.SECRET)));
        write(JobCommand.Register.of(SampleJobs.service("web", 2), Ids.next(random)));
        while (snapshot.position().sequence() < Segment.BATCHES) {
            putSecret("draft " + snapshot.position().sequence());
        }
        checkpoints.save(snapshot);
        write(JobCommand.Register.of(SampleJobs.service("web", 3), Ids.next(random)));
        putSecret(SECRET);
        new Indexer().catchUp(journal.storage(), snapshot.position());
    }

    private void putSecret(String value) {
        write(new VariableCommand.Put(new Variable("default", "db", TreePMap.singleton("password", value)), null));
    }

    private void write(Command<?> command) {
        now = now.plusSeconds(10);
        ClusterState state = snapshot.state();
        EntityId entity = command.entity();
        Deliberation deliberation = new Deliberation(entity, state.entity(entity), state, now);
        deliberation.adopt(new Write.Part(
                CommandId.until(now.plusSeconds(15), random),
                Origin.ANONYMOUS,
                List.copyOf(deliberation.consider(command).events())));
        Write write = deliberation.toWrite(state.ledger().markOf(entity), random.nextLong());
        append(StoredBatch.after(
                snapshot.position(), 1, new Batch(state.index() + 1, now, List.of(write)), Fixtures.KEY));
    }

    private void append(StoredBatch batch) {
        journal.batches.put(batch.sequence(), batch);
        snapshot = snapshot.followedBy(batch, checkpoints);
    }

    private List<String> rows() {
        List<String> rows = new ArrayList<>();
        journal.batches
                .values()
                .forEach(batch -> rows.add("log %s %d %s %s"
                        .formatted(
                                columns(batch.position()),
                                batch.epoch(),
                                batch.previousHash().toBase64(),
                                batch.body().toBase64())));
        journal.manifests
                .values()
                .forEach(manifest -> rows.add("checkpoints %s %d %s"
                        .formatted(
                                columns(manifest.position()),
                                manifest.chunks(),
                                manifest.digest().toBase64())));
        journal.chunks.forEach((key, chunk) ->
                rows.add("checkpoint_chunks %d %d %s".formatted(key.get(0), key.get(1), chunk.toBase64())));
        journal.segments.forEach((segment, buckets) ->
                buckets.forEach(bucket -> rows.add("audit_index %d %s".formatted(segment, bucket.toBase64()))));
        return rows;
    }

    static MemoryJournal journalIn(Path folder) throws IOException {
        MemoryJournal journal = new MemoryJournal();
        for (String line : Files.readAllLines(folder.resolve("journal.txt"))) {
            String[] row = line.split(" ", -1);
            long key = Long.parseLong(row[1]);
            switch (row[0]) {
                case "log" ->
                    journal.batches.put(
                            key,
                            new StoredBatch(
                                    positionIn(row),
                                    Long.parseLong(row[5]),
                                    Bytes.fromBase64(row[6]),
                                    Bytes.fromBase64(row[7])));
                case "checkpoints" ->
                    journal.manifests.put(
                            key, new Manifest(positionIn(row), Integer.parseInt(row[5]), Bytes.fromBase64(row[6])));
                case "checkpoint_chunks" ->
                    journal.chunks.put(List.of(key, Long.parseLong(row[2])), Bytes.fromBase64(row[3]));
                case "audit_index" ->
                    journal.segments
                            .computeIfAbsent(key, segment -> new ArrayList<>())
                            .add(Bytes.fromBase64(row[2]));
                default -> throw new IOException("no such table: " + row[0]);
            }
        }
        return journal;
    }

    private static String columns(Position position) {
        return "%d %d %s %s"
                .formatted(
                        position.sequence(),
                        position.index(),
                        position.time(),
                        position.hash().toBase64());
    }

    private static Position positionIn(String[] row) {
        return new Position(
                Long.parseLong(row[1]), Long.parseLong(row[2]), Instant.parse(row[3]), Bytes.fromBase64(row[4]));
    }
}
