package muster.client.driver;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.os.UnixUser;
import muster.protocol.node.DriverInfo;
import org.jspecify.annotations.Nullable;

/** A way to run tasks. A task that a driver starts must outlive the agent. Every method may block. */
public interface Driver {
    /** Whether a driver can run tasks here, and the node attributes that it adds. */
    record Finding(DriverInfo health, Map<String, String> attributes) {
        public static Finding healthy(Map<String, String> attributes) {
            return new Finding(new DriverInfo(true, true, "Healthy"), attributes);
        }

        public static Finding off(String why) {
            return new Finding(new DriverInfo(false, false, why), Map.of());
        }
    }

    String name();

    Isolation isolation();

    /** Looks at this machine only. */
    Finding probe();

    /** Whether it depends on a service that may come and go, so that it is probed again and again. */
    default boolean needsService() {
        return false;
    }

    /**
     * The host's account that runs a task and owns its files, or null for the agent's.
     *
     * @param asked the task's {@code user}, which may be empty
     */
    @Nullable
    UnixUser account(String asked) throws IOException;

    /**
     * Waits for nothing but this machine's kernel and files. Fails with {@link IllegalArgumentException} for a task that
     * can never run, so that it is not tried again.
     */
    CompletableFuture<TaskHandle> start(Launch launch) throws IOException;

    /** Finds a run that an earlier agent began, running or ended. Empty if it never got as far as starting. */
    Optional<TaskHandle> recover(Run run) throws IOException;
}
