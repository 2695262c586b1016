package muster.protocol.acl;

import muster.protocol.journal.Origin;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a request, and what they may do.
 *
 * @param actor the name under which the journal records what they do
 * @param token the token that they showed, if they showed one
 * @param workload the task whose identity they showed, if they showed one
 */
public record Caller(
        String actor,
        Permissions permissions,
        @Nullable Token token,
        @Nullable Workload workload) {
    /** Everybody, while ACLs are off. */
    public static final Caller UNCHECKED = anonymous(Permissions.MANAGEMENT);

    public static Caller anonymous(Permissions permissions) {
        return new Caller(Origin.ANONYMOUS.actor(), permissions, null, null);
    }

    public boolean isAnonymous() {
        return token == null && workload == null;
    }

    public Origin origin() {
        return isAnonymous() ? Origin.ANONYMOUS : Origin.of(actor);
    }
}
