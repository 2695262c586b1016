package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import muster.client.driver.Run;
import muster.client.driver.TaskAddress;
import muster.client.driver.TaskHandle;
import muster.client.state.StateFile;
import org.jspecify.annotations.Nullable;

/**
 * What finds a run's container again. It is written before the container starts.
 *
 * @param boot the machine's boot in which it was created
 * @param stdout empty if its output is not collected
 * @param address without its IP until the container has started
 * @param exit set once its output is complete, since the engine forgets a container that is removed
 */
record ContainerRecord(
        String id,
        String imageId,
        String boot,
        boolean terminal,
        String stdout,
        String stderr,
        @Nullable TaskAddress address,
        TaskHandle.@Nullable Exit exit) {

    static StateFile<ContainerRecord> of(Run run) {
        return new StateFile<>(run.folder().resolve("container"), ContainerRecord.class);
    }

    boolean isStarted() {
        return !imageId.isEmpty();
    }

    ContainerRecord started(JsonNode inspected) {
        TaskAddress planned = address;
        TaskAddress assigned = planned == null
                ? null
                : ContainerNetwork.ipIn(inspected)
                        .map(ip -> new TaskAddress(ip, planned.ports(), planned.advertised()))
                        .orElse(null);
        return new ContainerRecord(
                id, inspected.path("Image").asText(), boot, terminal, stdout, stderr, assigned, exit);
    }

    ContainerRecord ended(TaskHandle.Exit how) {
        return new ContainerRecord(id, imageId, boot, terminal, stdout, stderr, address, how);
    }
}
