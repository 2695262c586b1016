package muster.persistence.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.cql.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Ids;
import muster.protocol.schema.FormatLabel;
import muster.protocol.schema.NewerFormatException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journal's keyspace and tables. Every method blocks. */
public final class Schema {
    private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

    /** The comment of every table. A release that raises it there keeps earlier ones out of the keyspace. */
    private static final FormatLabel FORMAT = new FormatLabel("muster-journal", 1);

    private static final SortedMap<String, String> TABLES = new TreeMap<>(Map.of(
            "log",
            "part bigint, sequence bigint, last_index bigint, time timestamp, hash blob, epoch bigint,"
                    + " previous_hash blob, body blob, bulky boolean STATIC, PRIMARY KEY (part, sequence)",
            "checkpoints",
            "shelf int, sequence bigint, last_index bigint, time timestamp, hash blob, chunks int, digest blob,"
                    + " PRIMARY KEY (shelf, sequence)",
            "audit_index",
            "era bigint, bucket int, segment bigint, postings blob, PRIMARY KEY (era, bucket, segment)",
            "checkpoint_chunks",
            "sequence bigint, number int, data blob, PRIMARY KEY (sequence, number)",
            "cluster",
            "name text PRIMARY KEY, term bigint, beat bigint, state text, host text, port int, uid bigint,"
                    + " floor bigint"));

    private final Connection connection;
    private final JournalSettings settings;

    public Schema(Connection connection) {
        this.connection = connection;
        settings = connection.settings();
    }

    /** Whether there is a journal to read, which takes no index. */
    public boolean exists() {
        Set<String> present = tables();
        return TABLES.keySet().stream().allMatch(table -> present.contains(table) || table.equals("audit_index"));
    }

    /** Creates only what is missing, so that a user whose role may not create anything can do it beforehand. */
    public void ensure() {
        if (replication().isEmpty()) {
            if (settings.replicationFactor() > connection.nodeCount()) {
                throw new UnavailableException("the journal at %s has %d of the %d nodes that its replication needs"
                        .formatted(settings.describe(), connection.nodeCount(), settings.replicationFactor()));
            }
            connection.executeOnce(
                    "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = {'class': 'NetworkTopologyStrategy', '%s': %d}"
                            .formatted(
                                    settings.keyspace(),
                                    settings.datacenter().replace("'", "''"),
                                    settings.replicationFactor()));
        }
        Set<String> present = tables();
        TABLES.forEach((name, columns) -> {
            if (!present.contains(name)) {
                // With an identifier of our choosing, servers that create a table at once create the same one.
                String table = settings.keyspace() + "." + name;
                connection.executeOnce("CREATE TABLE IF NOT EXISTS %s (%s) WITH ID = '%s' AND comment = '%s'"
                        .formatted(table, columns, Ids.derivedFrom(table), FORMAT));
            }
        });
    }

    /** Says where Cassandra keeps fewer promises than the configuration suggests. */
    public void warnOfRisks() {
        String copies = replication().get(settings.datacenter());
        if (copies != null && !copies.equals(String.valueOf(settings.replicationFactor()))) {
            LOG.warn(
                    "keyspace {} keeps {} copies, not the {} of journal.replication_factor, which applies only to a new"
                            + " keyspace",
                    settings.keyspace(),
                    copies,
                    settings.replicationFactor());
        }
        try {
            for (Row row :
                    connection.executeOnce("SELECT value FROM system_views.settings WHERE name = 'commitlog_sync'")) {
                String mode = row.getString("value");
                if (!"batch".equals(mode) && !"group".equals(mode)) {
                    LOG.warn(
                            "the journal's commitlog_sync is {}, which acknowledges a write before it is on disk: set it"
                                    + " to batch, or a power cut can lose acknowledged writes",
                            mode);
                }
            }
        } catch (UnavailableException e) {
            LOG.warn("cannot check that the journal's commitlog_sync is batch: {}", e.getMessage());
        }
    }

    private Map<String, String> replication() {
        return connection
                .executeOnce(
                        "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?", settings.keyspace())
                .stream()
                .map(row -> requireNonNull(row.getMap("replication", String.class, String.class)))
                .findFirst()
                .orElse(Map.of());
    }

    /** Throws {@link NewerFormatException} if any of them is a later release's. */
    private Set<String> tables() {
        List<Row> tables = connection.executeOnce(
                "SELECT table_name, comment FROM system_schema.tables WHERE keyspace_name = ?", settings.keyspace());
        String what = "the journal in keyspace " + settings.keyspace();
        tables.forEach(table -> FORMAT.refuseNewer(what, requireNonNullElse(table.getString("comment"), "")));
        return tables.stream().map(row -> row.getString("table_name")).collect(Collectors.toSet());
    }
}
