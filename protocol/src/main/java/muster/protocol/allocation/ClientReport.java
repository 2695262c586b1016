package muster.protocol.allocation;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.agent.AllocatedService;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * What a client says of one allocation.
 *
 * @param revision rises with every change on the client, across its restarts, so that a late report is told from a new
 *     one
 * @param services those that are to be registered now, with how their checks stand
 */
public record ClientReport(
        long revision,
        ClientStatus status,
        String description,
        SortedMap<String, TaskState> tasks,
        @Nullable Health health,
        List<AllocatedService> services) {
    public static final ClientReport NONE = new ClientReport(0, ClientStatus.PENDING, "", TreePMap.empty(), null);

    public ClientReport(
            long revision,
            ClientStatus status,
            String description,
            SortedMap<String, TaskState> tasks,
            @Nullable Health health) {
        this(revision, status, description, tasks, health, List.of());
    }

    ClientReport withStatus(ClientStatus changed, String why) {
        return new ClientReport(revision, changed, why, tasks, health, services);
    }

    ClientReport withHealth(@Nullable Health changed) {
        return new ClientReport(revision, status, description, tasks, changed, services);
    }
}
