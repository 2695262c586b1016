package muster.client.driver;

import java.nio.file.Path;
import java.util.List;
import muster.protocol.spec.network.Network;
import org.jspecify.annotations.Nullable;

/**
 * The network that a task joins.
 *
 * @param namespace the file that holds the allocation's own network, or null if it has none
 * @param container the container through which other containers join that network, or empty
 * @param hostname empty for the host's
 * @param dns what the group asks of the resolver
 * @param files the {@code resolv.conf} and {@code hosts} that take the place of the usual ones
 */
public record TaskNetwork(
        @Nullable Path namespace, String container, String hostname, Network.Dns dns, List<Launch.Mount> files) {
    public static final TaskNetwork HOST = new TaskNetwork(null, "", "", Network.Dns.NONE, List.of());
}
