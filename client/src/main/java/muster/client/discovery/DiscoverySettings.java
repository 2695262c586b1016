package muster.client.discovery;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import muster.client.discovery.definition.Definitions;
import muster.protocol.tls.Tls;
import org.jspecify.annotations.Nullable;

/**
 * What an agent needs to take part in service discovery.
 *
 * @param address where others reach this node
 * @param servers rpc addresses, for an agent without a client
 * @param httpBind where to serve Consul's API, or null if that is off or a server does it
 * @param dnsBind where to answer DNS, or null
 * @param dnsToken with which names are looked up; empty for the anonymous policy
 */
public record DiscoverySettings(
        String name,
        String version,
        String datacenter,
        String address,
        SortedMap<String, String> meta,
        boolean server,
        Path stateDir,
        List<String> servers,
        @Nullable InetSocketAddress httpBind,
        @Nullable InetSocketAddress dnsBind,
        Definitions definitions,
        Tls tls,
        boolean aclEnabled,
        String dnsToken) {}
