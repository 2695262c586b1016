package muster.client.cgroup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import muster.protocol.schema.Variant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cgroup of the unified hierarchy. */
@Variant(2)
public record CgroupV2(String folder) implements Cgroup {
    private static final Logger LOG = LoggerFactory.getLogger(CgroupV2.class);

    @Override
    public List<Path> folders() {
        return List.of(Path.of(folder));
    }

    @Override
    public List<Path> entrances() {
        return List.of(file("cgroup.procs"));
    }

    @Override
    public void limit(Limits limits) throws IOException {
        ControlFiles.write(file("memory.max"), limits.memoryBytes());
        ControlFiles.writeIfPresent(file("memory.swap.max"), 0);
        ControlFiles.write(file("cpu.weight"), limits.weight());
    }

    @Override
    public Path memoryEvents() {
        return file("memory.events");
    }

    @Override
    public Usage usage() {
        String swap = ControlFiles.read(file("memory.swap.current"));
        return new Usage(
                ControlFiles.sum(file("memory.stat"), "anon", "file_mapped"),
                swap.isEmpty() ? 0 : Long.parseLong(swap),
                Duration.of(ControlFiles.sum(file("cpu.stat"), "user_usec"), ChronoUnit.MICROS),
                Duration.of(ControlFiles.sum(file("cpu.stat"), "system_usec"), ChronoUnit.MICROS));
    }

    /** The file exists from Linux 5.14. */
    @Override
    public void killAtOnce() {
        try {
            ControlFiles.writeIfPresent(file("cgroup.kill"), 1);
        } catch (IOException e) {
            LOG.debug("The members of {} are killed one by one: {}", folder, e.getMessage());
        }
    }

    private Path file(String name) {
        return Path.of(folder, name);
    }
}
