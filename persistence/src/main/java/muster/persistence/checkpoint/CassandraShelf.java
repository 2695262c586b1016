package muster.persistence.checkpoint;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import muster.persistence.cassandra.Connection;
import muster.persistence.log.CassandraLog;
import muster.persistence.log.Position;
import muster.protocol.schema.Bytes;

/** Checkpoints in two Cassandra tables. */
public final class CassandraShelf implements CheckpointShelf {
    private final Connection connection;

    public CassandraShelf(Connection connection) {
        this.connection = connection;
    }

    @Override
    public CompletionStage<List<Manifest>> manifests() {
        return connection
                .executePatiently("SELECT * FROM %s.checkpoints WHERE shelf = 0")
                .thenCompose(page -> collect(page, CassandraShelf::manifestIn, new ArrayList<>()));
    }

    @Override
    public CompletionStage<List<Long>> chunked() {
        return connection
                .executePatiently("SELECT DISTINCT sequence FROM %s.checkpoint_chunks")
                .thenCompose(page -> collect(page, row -> row.getLong("sequence"), new ArrayList<>()));
    }

    private static Manifest manifestIn(Row row) {
        return new Manifest(CassandraLog.positionIn(row), row.getInt("chunks"), Connection.bytes(row, "digest"));
    }

    private static <T> CompletionStage<List<T>> collect(AsyncResultSet page, Function<Row, T> read, List<T> found) {
        Connection.rows(page).map(read).forEach(found::add);
        return page.hasMorePages()
                ? page.fetchNextPage().thenCompose(next -> collect(next, read, found))
                : CompletableFuture.completedFuture(found);
    }

    @Override
    public CompletionStage<?> putManifest(Manifest manifest) {
        Position position = manifest.position();
        return connection.executePatiently(
                "INSERT INTO %s.checkpoints (shelf, sequence, last_index, time, hash, chunks, digest)"
                        + " VALUES (0, ?, ?, ?, ?, ?, ?)",
                position.sequence(),
                position.index(),
                position.time(),
                position.hash().asBuffer(),
                manifest.chunks(),
                manifest.digest().asBuffer());
    }

    @Override
    public CompletionStage<?> putChunk(long sequence, int number, Bytes chunk) {
        return connection.executePatiently(
                "INSERT INTO %s.checkpoint_chunks (sequence, number, data) VALUES (?, ?, ?)",
                sequence, number, chunk.asBuffer());
    }

    @Override
    public CompletionStage<Optional<Bytes>> chunk(long sequence, int number) {
        return connection
                .executePatiently(
                        "SELECT data FROM %s.checkpoint_chunks WHERE sequence = ? AND number = ?", sequence, number)
                .thenApply(result -> Optional.ofNullable(result.one()).map(row -> Connection.bytes(row, "data")));
    }

    @Override
    public CompletionStage<?> remove(long sequence) {
        return connection
                .executePatiently("DELETE FROM %s.checkpoints WHERE shelf = 0 AND sequence = ?", sequence)
                .thenCompose(done ->
                        connection.executePatiently("DELETE FROM %s.checkpoint_chunks WHERE sequence = ?", sequence));
    }
}
