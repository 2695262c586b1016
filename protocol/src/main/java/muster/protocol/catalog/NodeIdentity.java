package muster.protocol.catalog;

import java.util.Map;
import java.util.SortedMap;
import org.pcollections.TreePMap;

/**
 * What a catalog node is called and where it is.
 *
 * @param id may be empty for a node that runs no agent
 */
public record NodeIdentity(
        String name,
        String id,
        String address,
        SortedMap<String, String> taggedAddresses,
        SortedMap<String, String> meta) {

    /** An agent's one address serves every network. */
    public static NodeIdentity ofAgent(String name, String id, String address, SortedMap<String, String> meta) {
        String family = address.contains(":") ? "_ipv6" : "_ipv4";
        return new NodeIdentity(
                name,
                id,
                address,
                TreePMap.from(Map.of("lan", address, "wan", address, "lan" + family, address, "wan" + family, address)),
                meta);
    }
}
