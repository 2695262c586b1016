package muster.persistence.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.persistence.cassandra.Connection;
import muster.protocol.schema.Bytes;

/** The log as one Cassandra table, appended to by conditional inserts alone. */
public final class CassandraLog implements Log {
    private static final int BATCHES_PER_PARTITION = 256;
    /** A larger batch marks its partition as bulky. Any other partition is at most 16 MiB, and may be read at once. */
    private static final int MOST_SLIM_BYTES = 64 << 10;

    private static final Duration LONG_ABSENCE = Duration.ofMinutes(10);
    private static final String POSITION = "sequence, last_index, time, hash";
    private static final String INSERT = "INSERT INTO %s.log (part, " + POSITION + ", epoch, previous_hash, body";
    private static final String APPEND = INSERT + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?) IF NOT EXISTS";
    private static final String APPEND_BULKY = INSERT + ", bulky) VALUES (?, ?, ?, ?, ?, ?, ?, ?, true) IF NOT EXISTS";

    private final Connection connection;
    private volatile Instant lastAppend = Instant.EPOCH;

    public CassandraLog(Connection connection) {
        this.connection = connection;
    }

    private static long partitionOf(long sequence) {
        return sequence / BATCHES_PER_PARTITION;
    }

    @Override
    public CompletionStage<StoredBatch> append(StoredBatch batch) {
        Position position = batch.position();
        return connection
                .execute(
                        batch.body().size() > MOST_SLIM_BYTES ? APPEND_BULKY : APPEND,
                        partitionOf(position.sequence()),
                        position.sequence(),
                        position.index(),
                        position.time(),
                        position.hash().asBuffer(),
                        batch.epoch(),
                        batch.previousHash().asBuffer(),
                        batch.body().asBuffer())
                .thenCompose(result -> result.wasApplied()
                        ? unlessUnderFloor(batch)
                        : CompletableFuture.completedFuture(batchIn(requireNonNull(result.one()))));
    }

    /** A leader that slept through the whole retention period would find its next number free again. */
    private CompletionStage<StoredBatch> unlessUnderFloor(StoredBatch batch) {
        Instant now = Instant.now();
        if (now.isBefore(lastAppend.plus(LONG_ABSENCE))) {
            lastAppend = now;
            return CompletableFuture.completedFuture(batch);
        }
        return floor().thenApply(floor -> {
            if (batch.sequence() <= floor) {
                // Answered as the loss of a race to a later leader, which it is.
                Position lost = new Position(batch.sequence(), 0, Instant.EPOCH, Bytes.EMPTY);
                return new StoredBatch(lost, Long.MAX_VALUE, Bytes.EMPTY, Bytes.EMPTY);
            }
            lastAppend = now;
            return batch;
        });
    }

    @Override
    public CompletionStage<List<StoredBatch>> readFrom(long sequence) {
        long partition = partitionOf(sequence);
        return rowsFrom(partition, sequence, MOST_A_READ).thenCompose(first -> {
            if (first.size() < MOST_A_READ || first.get(0).getBoolean("bulky")) {
                return CompletableFuture.completedFuture(
                        first.stream().map(CassandraLog::batchIn).toList());
            }
            // A request costs Cassandra as much as thirty small rows do.
            long next = first.get(first.size() - 1).getLong("sequence") + 1;
            return rowsFrom(partition, next, BATCHES_PER_PARTITION)
                    .thenApply(rest -> Stream.concat(first.stream(), rest.stream())
                            .map(CassandraLog::batchIn)
                            .toList());
        });
    }

    private CompletionStage<List<Row>> rowsFrom(long partition, long sequence, int most) {
        return connection
                .executePatiently(
                        "SELECT * FROM %s.log WHERE part = ? AND sequence >= ? LIMIT ?", partition, sequence, most)
                .thenApply(result -> Connection.rows(result).toList());
    }

    @Override
    public CompletionStage<List<StoredBatch>> read(List<Long> sequences) {
        CompletionStage<List<StoredBatch>> all = CompletableFuture.completedFuture(List.of());
        for (Map.Entry<Long, List<Long>> partition : sequences.stream()
                .collect(Collectors.groupingBy(CassandraLog::partitionOf))
                .entrySet()) {
            all = all.thenCombine(
                    connection.executePatiently(
                            "SELECT * FROM %s.log WHERE part = ? AND sequence IN ?",
                            partition.getKey(), partition.getValue()),
                    (others, result) -> Stream.concat(
                                    others.stream(), Connection.rows(result).map(CassandraLog::batchIn))
                            .toList());
        }
        return all;
    }

    @Override
    public CompletionStage<Optional<Position>> positionOf(long sequence) {
        return connection
                .executePatiently(
                        "SELECT " + POSITION + " FROM %s.log WHERE part = ? AND sequence = ?",
                        partitionOf(sequence),
                        sequence)
                .thenApply(result -> Optional.ofNullable(result.one()).map(CassandraLog::positionIn));
    }

    @Override
    public CompletionStage<Long> floor() {
        return connection
                .executePatiently("SELECT floor FROM %s.cluster WHERE name = 'retention'")
                .thenApply(result -> Connection.rows(result)
                        .mapToLong(row -> row.getLong("floor"))
                        .max()
                        .orElse(0));
    }

    @Override
    public CompletionStage<Void> dropThrough(long sequence) {
        long firstKept = partitionOf(sequence + 1);
        return connection
                .execute("INSERT INTO %s.cluster (name, floor) VALUES ('retention', 0) IF NOT EXISTS")
                .thenCompose(created -> connection.execute(
                        "UPDATE %s.cluster SET floor = ? WHERE name = 'retention' IF floor < ?", sequence, sequence))
                .thenCompose(raised -> lowestPartitionBelow(firstKept))
                .thenCompose(lowest -> dropPartitions(lowest, firstKept));
    }

    private CompletionStage<Long> lowestPartitionBelow(long partition) {
        return connection
                .executePatiently("SELECT sequence FROM %s.log WHERE part = ? LIMIT 1", partition - 1)
                .thenCompose(result -> result.one() == null
                        ? CompletableFuture.completedFuture(partition)
                        : lowestPartitionBelow(partition - 1));
    }

    /** From the lowest up, so that what an interruption leaves adjoins what is kept, and is found next time. */
    private CompletionStage<Void> dropPartitions(long from, long until) {
        if (from >= until) {
            return CompletableFuture.allOf();
        }
        CompletionStage<AsyncResultSet> dropped =
                connection.executePatiently("DELETE FROM %s.log WHERE part = ?", from);
        return dropped.thenCompose(done -> dropPartitions(from + 1, until));
    }

    public static Position positionIn(Row row) {
        return new Position(
                row.getLong("sequence"),
                row.getLong("last_index"),
                requireNonNullElse(row.getInstant("time"), Instant.EPOCH),
                Connection.bytes(row, "hash"));
    }

    private static StoredBatch batchIn(Row row) {
        return new StoredBatch(
                positionIn(row),
                row.getLong("epoch"),
                Connection.bytes(row, "previous_hash"),
                Connection.bytes(row, "body"));
    }
}
