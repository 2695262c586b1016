package muster.persistence.history;

import java.util.function.Consumer;
import muster.persistence.cassandra.Connection;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.cassandra.Schema;
import muster.persistence.checkpoint.CassandraShelf;
import muster.persistence.checkpoint.Checkpoints;
import muster.persistence.index.CassandraIndexShelf;
import muster.persistence.index.IndexShelf;
import muster.persistence.keys.KeySource;
import muster.persistence.lease.CassandraRecordStore;
import muster.persistence.lease.RecordStore;
import muster.persistence.log.CassandraLog;
import muster.persistence.log.Log;
import muster.protocol.control.UnavailableException;

/** The things that the journal's database keeps, and how to let go of it. */
public record Storage(Log log, Checkpoints checkpoints, RecordStore record, IndexShelf index, Runnable closer)
        implements AutoCloseable {

    /** Connects, and creates the schema if it is missing. Blocks, and throws {@link UnavailableException}. */
    public static Storage openForServer(JournalSettings settings) {
        return open(settings, schema -> {
            schema.ensure();
            schema.warnOfRisks();
        });
    }

    /** Connects to a journal that must exist, and changes nothing. */
    public static Storage openExisting(JournalSettings settings) {
        return open(settings, schema -> {
            if (!schema.exists()) {
                throw new UnavailableException(
                        "%s has no journal in keyspace %s".formatted(settings.describe(), settings.keyspace()));
            }
        });
    }

    private static Storage open(JournalSettings settings, Consumer<Schema> preparation) {
        Connection connection = Connection.open(settings);
        try {
            preparation.accept(new Schema(connection));
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
        return new Storage(
                new CassandraLog(connection),
                new Checkpoints(new CassandraShelf(connection)),
                new CassandraRecordStore(connection),
                new CassandraIndexShelf(connection),
                connection::close);
    }

    /** The same database, with secrets sealed and opened. Without keys, they read as empty. */
    public Storage withKeys(KeySource keys) {
        return new Storage(log, checkpoints.withKeys(keys), record, index, closer);
    }

    @Override
    public void close() {
        closer.run();
    }
}
