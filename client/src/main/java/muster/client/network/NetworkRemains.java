package muster.client.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import muster.client.network.AllocationNetwork.Progress;
import muster.client.os.Mounts;
import muster.client.os.Namespaces;
import muster.client.state.StateFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an allocation's network leaves in its state folder, which is enough to remove it without knowing the job. */
record NetworkRemains(String allocationId, Path state) {
    private static final Logger LOG = LoggerFactory.getLogger(NetworkRemains.class);

    Path namespace() {
        return state.resolve("netns");
    }

    StateFile<Progress> progress() {
        return new StateFile<>(state.resolve("network"), Progress.class);
    }

    Optional<Progress> stored() {
        try {
            return progress().read();
        } catch (IOException e) {
            LOG.warn("{}. The allocation's network is set up again", e.getMessage());
            return Optional.empty();
        }
    }

    /** @param container the one that holds the network, or empty */
    void remove(Networks networks, String container) throws IOException {
        Optional<Progress> earlier = stored();
        Path namespace = namespace();
        try {
            if (earlier.isPresent()) {
                networks.detach(earlier.get().attachment(), Namespaces.isHeldBy(namespace) ? namespace.toString() : "");
            }
        } catch (IOException e) {
            LOG.warn("Part of the network of allocation {} may remain: {}", allocationId, e.getMessage());
        }
        if (Files.exists(namespace)) {
            Mounts.detach(namespace);
            Files.delete(namespace);
        }
        if (earlier.isPresent() && !container.isEmpty()) {
            networks.holder().remove(container);
        }
        Files.deleteIfExists(progress().path());
    }
}
