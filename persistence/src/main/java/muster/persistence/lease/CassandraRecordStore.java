package muster.persistence.lease;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.persistence.cassandra.Connection;

/** The cluster record as one row, changed only by conditional writes. */
public final class CassandraRecordStore implements RecordStore {
    private static final String INSERT = "INSERT INTO %s.cluster (name, term, beat, state, host, port, uid)"
            + " VALUES ('leader', ?, ?, ?, ?, ?, ?) IF NOT EXISTS";
    // A refusal returns the columns that the condition names, so it names them all.
    private static final String UPDATE =
            "UPDATE %s.cluster SET term = ?, beat = ?, state = ?, host = ?, port = ?, uid = ? WHERE name = 'leader'"
                    + " IF term = ? AND beat = ? AND state = ? AND host = ? AND port = ? AND uid = ?";

    private final Connection connection;

    public CassandraRecordStore(Connection connection) {
        this.connection = connection;
    }

    @Override
    public CompletionStage<ClusterRecord> read() {
        return connection
                .execute("SELECT * FROM %s.cluster WHERE name = 'leader'")
                .thenApply(CassandraRecordStore::recordIn);
    }

    @Override
    public CompletionStage<ClusterRecord> replace(ClusterRecord expected, ClusterRecord next) {
        CompletionStage<AsyncResultSet> result = expected.equals(ClusterRecord.NONE)
                ? connection.execute(INSERT, columns(next).toArray())
                : connection.execute(
                        UPDATE, Stream.concat(columns(next), columns(expected)).toArray());
        return result.thenApply(answer -> answer.wasApplied() ? next : recordIn(answer));
    }

    private static Stream<Object> columns(ClusterRecord record) {
        Incarnation holder = record.holder();
        return Stream.of(
                record.term(), record.beat(), record.state().name(), holder.host(), holder.port(), holder.uid());
    }

    private static ClusterRecord recordIn(AsyncResultSet result) {
        Row row = result.one();
        if (row == null || !row.getColumnDefinitions().contains("state")) {
            return ClusterRecord.NONE;
        }
        return new ClusterRecord(
                row.getLong("term"),
                row.getLong("beat"),
                ClusterRecord.State.valueOf(requireNonNull(row.getString("state"))),
                new Incarnation(requireNonNull(row.getString("host")), row.getInt("port"), row.getLong("uid")));
    }
}
