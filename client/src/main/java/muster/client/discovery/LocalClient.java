package muster.client.discovery;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import muster.client.servers.ServerList;
import muster.protocol.rpc.NodeCredentials;

/**
 * The client that runs in the same agent.
 *
 * @param services those of its allocations, as they stand
 */
public record LocalClient(
        NodeCredentials credentials,
        ServerList servers,
        Supplier<List<LocalJobService>> services,
        BooleanSupplier aclEnabled) {}
