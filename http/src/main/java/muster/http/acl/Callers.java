package muster.http.acl;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.List;
import muster.http.edge.Request;
import muster.protocol.acl.Access;
import muster.protocol.acl.Caller;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Secrets;
import muster.protocol.acl.Token;
import muster.protocol.acl.Workload;
import muster.protocol.allocation.Allocation;
import muster.protocol.rpc.Identify;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Tells whose a secret is. What it finds is kept until a policy, a role or a token changes, so most requests cost one look-up. */
public final class Callers {
    private static final int MOST_REMEMBERED = 50_000;

    private final boolean enforced;
    private final Cache<String, Known> known = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_REMEMBERED)
            .build();

    /** Equal permissions become one object, which compares at once as part of a query. */
    private final Interner<Permissions> shared = Interner.newWeakInterner();

    /** Weak, so that what is kept here does not keep the states of the past alive. */
    private record Known(
            WeakReference<Access> access,
            Caller caller,
            @Nullable Instant expires) {}

    public Callers(boolean enforced) {
        this.enforced = enforced;
    }

    public static String secretOf(Request request) {
        return Secrets.in(request::header, () -> request.parameters().text("token"));
    }

    public boolean isEnforced() {
        return enforced;
    }

    /** What the secret's bearer may do, which is nothing if it is not valid, and everything while ACLs are off. */
    public Permissions permissions(String secret, ClusterState state) {
        Caller caller = enforced ? identify(secret, state) : Caller.UNCHECKED;
        return caller == null ? Permissions.NONE : caller.permissions();
    }

    /** Null if the secret is unknown or expired, or is the identity of a task whose allocation has ended. */
    public @Nullable Caller identify(String secret, ClusterState state) {
        Known found = known.getIfPresent(secret);
        if (found == null || !found.access().refersTo(state.access())) {
            found = find(secret, state);
            if (found == null) {
                return null;
            }
            known.put(secret, found);
        }
        if (found.expires() != null && !Instant.now().isBefore(found.expires())) {
            return null;
        }
        Workload workload = found.caller().workload();
        return workload == null || runs(state.allocation(workload.allocationId())) ? found.caller() : null;
    }

    /** The same, for a client that asks on a caller's behalf. */
    public Identify.Answer describe(String secret, ClusterState state) {
        Caller caller = identify(secret, state);
        if (!enforced) {
            boolean task = caller != null && caller.workload() != null;
            return new Identify.Answer(task, Caller.UNCHECKED.actor(), true, List.of());
        }
        return caller == null
                ? Identify.Answer.UNKNOWN
                : new Identify.Answer(
                        true,
                        caller.actor(),
                        caller.permissions().isManagement(),
                        caller.permissions().grants());
    }

    private static boolean runs(@Nullable Allocation allocation) {
        return allocation != null && !allocation.clientStatus().isTerminal();
    }

    private @Nullable Known find(String secret, ClusterState state) {
        Access access = state.access();
        if (secret.isEmpty()) {
            return known(access, access.anonymous(), null);
        }
        Token token = access.tokenWithSecret(secret);
        if (token != null) {
            return known(access, access.callerOf(token), token.expires());
        }
        Identities.Proof proof = Identities.check(secret, state);
        return proof == null ? null : known(access, access.callerOf(proof.workload()), proof.expires());
    }

    private Known known(Access access, Caller caller, @Nullable Instant expires) {
        return new Known(
                new WeakReference<>(access),
                new Caller(caller.actor(), shared.intern(caller.permissions()), caller.token(), caller.workload()),
                expires);
    }
}
