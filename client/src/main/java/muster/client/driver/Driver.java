package muster.client.driver;

import java.io.IOException;
import java.util.Optional;
import muster.protocol.node.DriverInfo;

/** A way to run tasks. A task that a driver starts must outlive the agent. Every method may block. */
public interface Driver {
    String name();

    Isolation isolation();

    /** Looks at this machine only. */
    DriverInfo probe();

    /** Throws {@link IllegalArgumentException} for a task that can never run, so that it is not tried again. */
    TaskHandle start(Launch launch) throws IOException;

    /** Finds a run that an earlier agent began, running or ended. Empty if it never got as far as starting. */
    Optional<TaskHandle> recover(Run run) throws IOException;
}
