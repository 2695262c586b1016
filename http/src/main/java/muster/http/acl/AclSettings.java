package muster.http.acl;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Whether tokens are demanded, and how they are made.
 *
 * @param issuer the {@code iss} of workloads' identities, or empty
 * @param authoritativeRegion where policies, roles, namespaces and global tokens are written; empty for this region
 * @param replicationToken with which they are copied from there
 * @param resetFile where an operator who has lost every management token writes the index that allows a new bootstrap
 */
public record AclSettings(
        boolean enabled,
        Duration shortestTtl,
        Duration longestTtl,
        String issuer,
        String authoritativeRegion,
        String replicationToken,
        @Nullable Path resetFile) {

    public static final AclSettings OFF =
            new AclSettings(false, Duration.ofMinutes(1), Duration.ofHours(24), "", "", "", null);
    public static final AclSettings ON = new AclSettings(true, OFF.shortestTtl, OFF.longestTtl, "", "", "", null);

    @Override
    public String toString() {
        return enabled ? "ACLs on" : "ACLs off";
    }
}
