package muster.protocol.acl;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/**
 * A secret that stands for policies and roles, or for everything.
 *
 * @param secretHash finds the token, also where the secret cannot be decrypted
 * @param roles their identifiers
 * @param global whether it is copied to every region
 * @param ttl the lifetime that was asked for, or zero
 */
public record Token(
        String accessor,
        @Sensitive String secret,
        String secretHash,
        String name,
        boolean management,
        List<String> policies,
        List<String> roles,
        boolean global,
        Instant created,
        @Nullable Instant expires,
        Duration ttl) {

    public static String hashOf(String secret) {
        return Bytes.sha256(Bytes.utf8(secret)).toBase64();
    }

    public boolean isExpired(Instant now) {
        return expires != null && !now.isBefore(expires);
    }

    /** The same token, with another name and other rights. */
    public Token changed(String newName, boolean manages, List<String> newPolicies, List<String> newRoles) {
        return new Token(
                accessor, secret, secretHash, newName, manages, newPolicies, newRoles, global, created, expires, ttl);
    }

    @Override
    public String toString() {
        return "Token[" + accessor + "]";
    }
}
