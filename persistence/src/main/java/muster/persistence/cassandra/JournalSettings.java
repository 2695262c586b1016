package muster.persistence.cassandra;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the journal is, and how to get in.
 *
 * @param replicationFactor used only when the keyspace has to be created
 */
public record JournalSettings(
        List<InetSocketAddress> contactPoints,
        String keyspace,
        String datacenter,
        int replicationFactor,
        @Nullable Credentials credentials,
        @Nullable Tls tls) {
    public static final String DEFAULT_KEYSPACE = "muster";
    public static final String DEFAULT_DATACENTER = "datacenter1";

    private static final Pattern KEYSPACE = Pattern.compile("[a-z][a-z0-9_]{0,47}");

    public JournalSettings {
        if (contactPoints.isEmpty()) {
            throw new IllegalArgumentException("the journal needs at least one contact point");
        }
        if (!KEYSPACE.matcher(keyspace).matches()) {
            throw new IllegalArgumentException(
                    "keyspace \"%s\" must be a lower-case letter and up to 47 more letters, digits or underscores"
                            .formatted(keyspace));
        }
        if (replicationFactor < 1) {
            throw new IllegalArgumentException("the replication factor must be at least 1");
        }
    }

    /** The defaults, with as many copies as there are contact points, up to three. */
    public static JournalSettings at(List<InetSocketAddress> contactPoints) {
        int copies = Math.max(1, Math.min(3, contactPoints.size()));
        return new JournalSettings(contactPoints, DEFAULT_KEYSPACE, DEFAULT_DATACENTER, copies, null, null);
    }

    public JournalSettings inKeyspace(String name) {
        return new JournalSettings(contactPoints, name, datacenter, replicationFactor, credentials, tls);
    }

    public String describe() {
        return contactPoints.stream()
                .map(point -> point.getHostString() + ":" + point.getPort())
                .collect(Collectors.joining(", "));
    }

    public record Credentials(String username, String password) {
        @Override
        public String toString() {
            return "Credentials[" + username + "]";
        }
    }

    /** PEM files. The certificate and its key are needed only if Cassandra asks clients for one. */
    public record Tls(
            Path caFile, @Nullable Path certFile, @Nullable Path keyFile) {}
}
