package muster.client.driver.docker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.os.ExitWatcher;
import muster.client.os.ProcessId;
import muster.client.os.Signal;
import muster.client.os.Spawn;
import muster.client.os.SystemFiles;

/**
 * An idle process that keeps a container's log pipes open while no agent does. Without it their pumps would end, and each
 * restart of the agent would begin new log files and push out old ones.
 */
record PipeHolder(Run run) {
    private Path identity() {
        return run.folder().resolve("pipe-holder");
    }

    void start(Launch launch, ExitWatcher exits) throws IOException {
        ProcessId holder = Spawn.detached(
                List.of(SystemFiles.requiredTool("sleep"), "infinity"),
                List.of(),
                Spawn.Streams.writing(launch.stdout(), launch.stderr()));
        var unused = exits.watchChild(holder);
        holder.save(identity());
    }

    void stop() {
        ProcessId.load(identity()).ifPresent(holder -> holder.send(Signal.SIGKILL));
    }
}
