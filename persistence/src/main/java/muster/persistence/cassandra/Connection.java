package muster.persistence.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import muster.persistence.Stages;
import muster.protocol.control.UnavailableException;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A session with Cassandra that keeps to one coordinator and moves on at any error. Left to itself, the driver keeps
 * choosing a node that is paused. Every call fails with {@link UnavailableException}, naming the cause.
 */
public final class Connection implements AutoCloseable {
    /** With other nodes to turn to, it pays to give up early. */
    private static final Duration RING_TIMEOUT = Duration.ofMillis(800);

    private static final Duration LONE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration PATIENT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration SCHEMA_TIMEOUT = Duration.ofSeconds(30);
    private static final int KNOCK_MILLIS = 200;
    private static final int BYTES_PER_EXTRA_MILLISECOND = 1024;

    private final JournalSettings settings;
    private final CqlSession session;
    /** Bounded by the number of statements in the source code. */
    private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();

    private final AtomicReference<Node> coordinator;

    private Connection(JournalSettings settings, CqlSession session) {
        this.settings = settings;
        this.session = session;
        coordinator = new AtomicReference<>(nodeAfter(null));
    }

    /** Blocks for one attempt to connect. */
    public static Connection open(JournalSettings settings) {
        if (settings.contactPoints().stream().allMatch(Connection::isRefusedAt)) {
            throw new UnavailableException(
                    "the journal at %s is unavailable: Connection refused".formatted(settings.describe()));
        }
        CqlSessionBuilder builder = CqlSession.builder()
                .withConfigLoader(DriverConfigLoader.fromClasspath("muster-journal"))
                .addContactPoints(settings.contactPoints())
                .withLocalDatacenter(settings.datacenter());
        JournalSettings.Credentials credentials = settings.credentials();
        if (credentials != null) {
            builder.withAuthCredentials(credentials.username(), credentials.password());
        }
        if (settings.tls() != null) {
            builder.withSslEngineFactory(
                    new ProgrammaticSslEngineFactory(PemFiles.context(settings.tls()), null, true));
        }
        CqlSession session;
        try {
            session = builder.build();
        } catch (RuntimeException e) {
            throw unavailable(settings, e);
        }
        if (localNodes(session, settings).isEmpty()) {
            List<String> known = session.getMetadata().getNodes().values().stream()
                    .map(Node::getDatacenter)
                    .distinct()
                    .toList();
            session.close();
            throw new UnavailableException("the journal at %s has no data centre \"%s\", only %s"
                    .formatted(settings.describe(), settings.datacenter(), known));
        }
        return new Connection(settings, session);
    }

    /** A session costs so much to build that servers which kept trying would take the CPU from a journal that is starting. */
    private static boolean isRefusedAt(InetSocketAddress node) {
        try (Socket socket = new Socket()) {
            socket.connect(node, KNOCK_MILLIS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException
                    && String.valueOf(e.getMessage()).contains("refused");
        }
    }

    public JournalSettings settings() {
        return settings;
    }

    public int nodeCount() {
        return localNodes(session, settings).size();
    }

    /** Runs a statement, in whose text {@code %s} stands for the keyspace. */
    public CompletionStage<AsyncResultSet> execute(String cql, Object... values) {
        return attempt(cql, timeoutFor(values), values);
    }

    /**
     * Runs a statement that is safe to repeat and is one step of many, such as reading a page of the log. If it fails, it gets
     * one more try, with more time, on the next node.
     */
    public CompletionStage<AsyncResultSet> executePatiently(String cql, Object... values) {
        return execute(cql, values).exceptionallyCompose(failure -> attempt(cql, PATIENT_TIMEOUT, values));
    }

    private CompletionStage<AsyncResultSet> attempt(String cql, Duration timeout, Object... values) {
        Node node = requireNonNull(coordinator.get());
        return prepare(cql, timeout)
                .thenCompose(statement -> session.executeAsync(
                        statement.bind(values).setNode(node).setTimeout(timeout)))
                .exceptionally(failure -> {
                    coordinator.compareAndSet(node, nodeAfter(node));
                    throw unavailable(settings, failure);
                });
    }

    /** Blocks for a statement that is run once, such as a change of schema. */
    public List<Row> executeOnce(String cql, Object... values) {
        try {
            return session.execute(SimpleStatement.newInstance(cql, values).setTimeout(SCHEMA_TIMEOUT))
                    .all();
        } catch (RuntimeException e) {
            throw unavailable(settings, e);
        }
    }

    private CompletionStage<PreparedStatement> prepare(String cql, Duration timeout) {
        PreparedStatement known = prepared.get(cql);
        if (known != null) {
            return CompletableFuture.completedFuture(known);
        }
        return session.prepareAsync(SimpleStatement.newInstance(cql.replace("%s", settings.keyspace()))
                        .setTimeout(timeout))
                .thenApply(statement -> {
                    prepared.put(cql, statement);
                    return statement;
                });
    }

    private Duration timeoutFor(Object... values) {
        long bytes = 0;
        for (Object value : values) {
            bytes += value instanceof ByteBuffer buffer ? buffer.remaining() : 0;
        }
        boolean ring = session.getMetadata().getNodes().size() > 1;
        return (ring ? RING_TIMEOUT : LONE_TIMEOUT).plusMillis(bytes / BYTES_PER_EXTRA_MILLISECOND);
    }

    private Node nodeAfter(@Nullable Node failed) {
        List<Node> nodes = new ArrayList<>(localNodes(session, settings));
        Collections.rotate(nodes, -(nodes.indexOf(failed) + 1));
        return nodes.stream()
                .filter(node -> node.getOpenConnections() > 0)
                .findFirst()
                .orElse(nodes.get(0));
    }

    private static List<Node> localNodes(CqlSession session, JournalSettings settings) {
        return session.getMetadata().getNodes().values().stream()
                .filter(node -> settings.datacenter().equals(node.getDatacenter()))
                .sorted(Comparator.comparing(node -> node.getEndPoint().toString()))
                .toList();
    }

    private static UnavailableException unavailable(JournalSettings settings, Throwable failure) {
        Throwable cause = Stages.causeOf(failure);
        if (cause instanceof AllNodesFailedException all) {
            cause = all.getAllErrors().values().stream()
                    .flatMap(List::stream)
                    .findFirst()
                    .orElse(cause);
        }
        return new UnavailableException(
                "the journal at %s is unavailable: %s".formatted(settings.describe(), plainly(cause)));
    }

    /** The driver buries a refused connection under the failure of the first request on it. */
    private static String plainly(Throwable failure) {
        if (failure instanceof NodeUnavailableException) {
            return "it takes no connection";
        }
        Throwable root = failure;
        while (root.getSuppressed().length > 0 || root.getCause() != null) {
            root = root.getSuppressed().length > 0 ? root.getSuppressed()[0] : requireNonNull(root.getCause());
        }
        return requireNonNullElse(root.getMessage(), Stages.messageOf(failure));
    }

    /** The rows of one page. */
    public static Stream<Row> rows(AsyncResultSet page) {
        return StreamSupport.stream(page.currentPage().spliterator(), false);
    }

    public static Bytes bytes(Row row, String column) {
        ByteBuffer buffer = row.getByteBuffer(column);
        return buffer == null ? Bytes.EMPTY : Bytes.copyOf(buffer);
    }

    @Override
    public void close() {
        Stages.await(session.forceCloseAsync());
    }
}
