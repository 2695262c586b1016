package muster.client.access;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import muster.client.discovery.run.Agenda;
import muster.client.servers.Line;
import muster.protocol.acl.Permissions;
import muster.protocol.rpc.Identify;
import muster.protocol.rpc.RecordExec;
import muster.protocol.rpc.Rpc;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges the tokens that an agent is shown. It keeps none: a server is asked for each request, and again while one lasts,
 * so that a deleted token is worth no more here than there.
 */
public final class Gate {
    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration RECORD_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration RECHECK = Duration.ofSeconds(1);

    /** Long enough to outlast the loss of a server. */
    private static final Duration LONGEST_DOUBT = Duration.ofSeconds(10);

    private final Line servers;
    private final Agenda agenda;
    private final BooleanSupplier enforced;

    /** Ends the checks of one request. */
    public interface Hold extends AutoCloseable {
        @Override
        void close();
    }

    public Gate(Line servers, Agenda agenda, BooleanSupplier enforced) {
        this.servers = servers;
        this.agenda = agenda;
        this.enforced = enforced;
    }

    public boolean isEnforced() {
        return enforced.getAsBoolean();
    }

    /** What the secret's bearer may do: nothing if it is not valid, and everything while ACLs are off. */
    public Permissions permissions(String secret) throws IOException {
        return isEnforced() ? identify(secret).permissions() : Permissions.MANAGEMENT;
    }

    /** Whether the secret is a valid token or the identity of a running task. While ACLs are off only the latter is. */
    public boolean isValid(String secret) throws IOException {
        return !secret.isEmpty() && identify(secret).valid();
    }

    private Identify.Answer identify(String secret) throws IOException {
        return servers.call(Rpc.IDENTIFY, new Identify(secret), CALL_TIMEOUT);
    }

    /** Returns whether the session may begin. While ACLs are off it may even if no server can record it. */
    public boolean record(RecordExec session) throws IOException {
        if (isEnforced()) {
            return servers.call(Rpc.EXEC, session, RECORD_TIMEOUT).permitted();
        }
        try {
            return servers.call(Rpc.EXEC, session, CALL_TIMEOUT).permitted();
        } catch (IOException e) {
            LOG.warn(
                    "An exec session in allocation {} is not in the journal: {}",
                    session.allocationId(),
                    e.getMessage());
            return true;
        }
    }

    /** Runs {@code revoke} if the secret loses the right, or no server can vouch for it, before the hold is closed. */
    public Hold hold(String secret, Predicate<Permissions> right, Runnable revoke) {
        if (!isEnforced()) {
            return () -> {};
        }
        Rechecks rechecks = new Rechecks(secret, right, revoke);
        rechecks.later(agenda.now());
        return rechecks;
    }

    private final class Rechecks implements Hold {
        private final String secret;
        private final Predicate<Permissions> right;
        private final Runnable revoke;
        private volatile boolean closed;

        Rechecks(String secret, Predicate<Permissions> right, Runnable revoke) {
            this.secret = secret;
            this.right = right;
            this.revoke = revoke;
        }

        void later(Instant confirmed) {
            agenda.after(RECHECK, () -> {
                if (!closed) {
                    agenda.offload(() -> check(confirmed));
                }
            });
        }

        private void check(Instant confirmed) {
            try {
                if (right.test(permissions(secret))) {
                    later(agenda.now());
                    return;
                }
            } catch (IOException e) {
                if (agenda.now().isBefore(confirmed.plus(LONGEST_DOUBT))) {
                    later(confirmed);
                    return;
                }
            }
            if (!closed) {
                revoke.run();
            }
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
