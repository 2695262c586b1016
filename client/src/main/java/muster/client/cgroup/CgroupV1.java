package muster.client.cgroup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import muster.protocol.schema.Variant;

/** A cgroup with a folder for each controller, of which the last two are often the same. */
@Variant(1)
public record CgroupV1(String memory, String cpu, String accounting) implements Cgroup {
    private static final Duration TICK = Duration.ofMillis(10);

    @Override
    public List<Path> folders() {
        return Stream.of(memory, cpu, accounting).distinct().map(Path::of).toList();
    }

    /** A thread that moves itself through {@code tasks} is spared a wait of milliseconds that {@code cgroup.procs} costs. */
    @Override
    public List<Path> entrances() {
        return folders().stream().map(folder -> folder.resolve("tasks")).toList();
    }

    @Override
    public void limit(Limits limits) throws IOException {
        ControlFiles.write(Path.of(memory, "memory.limit_in_bytes"), limits.memoryBytes());
        ControlFiles.writeIfPresent(Path.of(memory, "memory.swappiness"), 0);
        ControlFiles.write(Path.of(cpu, "cpu.shares"), limits.shares());
    }

    @Override
    public Path memoryEvents() {
        return Path.of(memory, "memory.oom_control");
    }

    @Override
    public Usage usage() {
        Path held = Path.of(memory, "memory.stat");
        Path spent = Path.of(accounting, "cpuacct.stat");
        return new Usage(
                ControlFiles.sum(held, "total_rss", "total_mapped_file"),
                ControlFiles.sum(held, "total_swap"),
                TICK.multipliedBy(ControlFiles.sum(spent, "user")),
                TICK.multipliedBy(ControlFiles.sum(spent, "system")));
    }
}
