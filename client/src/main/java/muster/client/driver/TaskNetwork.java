package muster.client.driver;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The network that a task joins.
 *
 * @param namespace the file that holds the allocation's own network, or null if it has none
 * @param container the container through which other containers join that network, or empty
 * @param hostname empty for the host's
 * @param files the {@code resolv.conf} and {@code hosts} that take the place of the usual ones
 */
public record TaskNetwork(@Nullable Path namespace, String container, String hostname, List<Launch.Mount> files) {
    public static final TaskNetwork HOST = new TaskNetwork(null, "", "", List.of());
}
