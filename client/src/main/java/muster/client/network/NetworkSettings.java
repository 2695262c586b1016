package muster.client.network;

import java.util.List;

/**
 * How a client gives allocations networks of their own.
 *
 * @param subnet6 empty for no IPv6
 * @param anyAddress whether a mapped port is open on all the node's addresses, not only the one that it was given on
 */
public record NetworkSettings(
        List<String> pluginFolders,
        String configFolder,
        String bridge,
        String subnet,
        String subnet6,
        boolean hairpin,
        boolean anyAddress) {
    /** Nomad's bridge and subnet, so that a node's firewall rules and routes stay right. */
    public static final NetworkSettings DEFAULT = new NetworkSettings(
            List.of("/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni"),
            "/opt/cni/config",
            "nomad",
            "172.26.64.0/20",
            "",
            false,
            true);
}
