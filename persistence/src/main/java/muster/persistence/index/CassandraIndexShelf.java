package muster.persistence.index;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import muster.persistence.cassandra.Connection;
import muster.protocol.schema.Bytes;

/** The index as one Cassandra table. Its rows follow from the log alone, so plain writes do. */
public final class CassandraIndexShelf implements IndexShelf {
    /** A batch within one partition is one mutation with one fsync. Cassandra refuses those above 16 MiB. */
    private static final int BUCKETS_A_WRITE = 16;

    private static final String INSERTS = "BEGIN UNLOGGED BATCH "
            + "INSERT INTO %s.audit_index (era, bucket, segment, postings) VALUES (?, ?, ?, ?); "
                    .repeat(BUCKETS_A_WRITE)
            + "APPLY BATCH";

    private final Connection connection;

    public CassandraIndexShelf(Connection connection) {
        this.connection = connection;
    }

    @Override
    public CompletionStage<?> putSegment(long segment, List<Bytes> buckets) {
        CompletionStage<?> done = CompletableFuture.allOf();
        for (int first = 0; first < buckets.size(); first += BUCKETS_A_WRITE) {
            List<Object> values = new ArrayList<>();
            for (int bucket = first; bucket < first + BUCKETS_A_WRITE; bucket++) {
                values.addAll(List.of(
                        Segment.era(segment),
                        bucket,
                        segment,
                        buckets.get(bucket).asBuffer()));
            }
            done = done.thenCompose(earlier -> connection.executePatiently(INSERTS, values.toArray()));
        }
        return done;
    }

    @Override
    public CompletionStage<SortedMap<Long, Bytes>> bucket(long era, int bucket) {
        return connection
                .executePatiently(
                        "SELECT segment, postings FROM %s.audit_index WHERE era = ? AND bucket = ?", era, bucket)
                .thenApply(result -> {
                    SortedMap<Long, Bytes> bySegment = new TreeMap<>();
                    Connection.rows(result)
                            .forEach(row -> bySegment.put(row.getLong("segment"), Connection.bytes(row, "postings")));
                    return bySegment;
                });
    }

    @Override
    public CompletionStage<?> dropSegments(long era, long below) {
        return Segment.era(below) > era
                ? connection.executePatiently("DELETE FROM %s.audit_index WHERE era = ?", era)
                : connection.executePatiently(
                        "DELETE FROM %s.audit_index WHERE era = ? AND bucket IN ? AND segment < ?",
                        era, IntStream.range(0, Postings.BUCKETS).boxed().toList(), below);
    }
}
