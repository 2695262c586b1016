package muster.protocol.agent;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** What an agent's process can say of itself, whichever roles it plays. No method blocks. */
public interface Diagnostics {
    String PREFIX = "/v1/agent/";
    String PROFILES = "pprof/";

    /** For a server or a client that is embedded in another program. */
    Diagnostics NONE = new Diagnostics() {
        @Override
        public Facts facts() {
            return new Facts("", "", false, null);
        }

        @Override
        public Output open(String operation, UnaryOperator<String> parameters) {
            throw new Declined(404, "this process has no diagnostics");
        }
    };

    /**
     * What the process is doing now.
     *
     * @param reloadRefused whether the last reload kept the old configuration
     * @param node null unless it runs a client
     */
    record Facts(
            String logLevel,
            String dataDir,
            boolean reloadRefused,
            @Nullable OwnNode node) {}

    /** The client beside a server. Its problem is empty while its heartbeats are answered. */
    record OwnNode(String id, String problem) {}

    /** An answer that comes piece by piece. Closing it stops whatever produces it. */
    interface Output extends AutoCloseable {
        String contentType();

        /** The next piece, or empty after the last. Ask for one at a time. */
        CompletableFuture<Optional<Bytes>> next();

        @Override
        void close();
    }

    /** A request that cannot be served, with the HTTP status that says why. */
    final class Declined extends RuntimeException {
        private final int status;

        public Declined(int status, String message) {
            super(message, null, false, false);
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    Facts facts();

    /**
     * Begins an answer, or throws {@link Declined}.
     *
     * @param operation what follows {@link #PREFIX} in the route's path
     * @param parameters gives a query parameter's value, which is empty if it is absent
     */
    Output open(String operation, UnaryOperator<String> parameters);

    static boolean serves(String path) {
        return path.matches(PREFIX + "(host|monitor|" + PROFILES + "[^/]+)");
    }

    /** A profile can pause the process, so it takes more than reading. */
    static boolean permits(Permissions may, String path) {
        return may.allows(Realm.AGENT, path.startsWith(PREFIX + PROFILES) ? Capability.WRITE : Capability.READ);
    }
}
