package muster.client.allocation;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import muster.client.state.StateFile;
import muster.client.task.TaskProgress;
import muster.client.task.Work;
import muster.protocol.agent.AllocatedService;
import muster.protocol.allocation.Health;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** One allocation's state on disk: what it runs, how far it has got, and a folder for each current run of a task. */
record AllocationStore(Path folder) {

    /**
     * @param admittedAt when its tasks were let start, or null if they have not been
     * @param watchedSince when the watch on its health began
     * @param stopping whether it is on its way out, whatever the servers say from now on
     * @param holding whether its secrets, and what its hooks set up, have yet to be released
     * @param stopAt when its group's shutdown delay ends
     */
    record Progress(
            long revision,
            @Nullable Instant admittedAt,
            Instant watchedSince,
            @Nullable Health health,
            boolean stopping,
            SortedMap<String, TaskProgress> tasks,
            List<AllocatedService> services,
            boolean holding,
            @Nullable Instant stopAt) {
        static final Progress NONE =
                new Progress(0, null, Instant.EPOCH, null, false, TreePMap.empty(), List.of(), false, null);
    }

    StateFile<Work> work() {
        return new StateFile<>(folder.resolve("work"), Work.class);
    }

    StateFile<Progress> progress() {
        return new StateFile<>(folder.resolve("progress"), Progress.class);
    }

    Path hooks() {
        return folder.resolve("hooks");
    }

    Path runs() {
        return folder.resolve("runs");
    }
}
