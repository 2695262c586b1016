package muster.protocol.acl;

import java.util.List;

/**
 * One rule of a policy, with its shorthands spelled out. In a pattern, {@code *} stands for any text.
 *
 * @param pattern the names that it is about, or empty for a realm's unnamed whole, as in {@code node { }}
 * @param path for variables, the pattern of their paths; {@code pattern} is then that of their namespaces
 */
public record Grant(Realm realm, String pattern, String path, List<Capability> capabilities) {
    public static Grant of(Realm realm, String pattern, Capability... capabilities) {
        return new Grant(realm, pattern, "", List.of(capabilities));
    }

    boolean denies() {
        return capabilities.contains(Capability.DENY);
    }
}
