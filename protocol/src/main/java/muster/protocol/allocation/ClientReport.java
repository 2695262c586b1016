package muster.protocol.allocation;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * What a client says of one allocation.
 *
 * @param revision rises with every change on the client, across its restarts, so that a late report is told from a new
 *     one
 */
public record ClientReport(
        long revision,
        ClientStatus status,
        String description,
        SortedMap<String, TaskState> tasks,
        @Nullable Health health) {
    public static final ClientReport NONE = new ClientReport(0, ClientStatus.PENDING, "", TreePMap.empty(), null);

    ClientReport withStatus(ClientStatus changed, String why) {
        return new ClientReport(revision, changed, why, tasks, health);
    }

    ClientReport withHealth(@Nullable Health changed) {
        return new ClientReport(revision, status, description, tasks, changed);
    }
}
