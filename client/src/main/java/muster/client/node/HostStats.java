package muster.client.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import muster.client.os.DiskUsage;
import muster.client.os.SystemFiles;
import muster.client.os.Threads;
import muster.protocol.spec.field.Field;

/** The machine's load, measured when asked. Percentages cover the time since the last question, or else since boot. */
public final class HostStats {
    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(500);
    private static final Duration LONGEST_WINDOW = Duration.ofSeconds(10);

    public record Memory(long total, long available, long used, long free) {}

    public record Core(@Field(json = "CPU") String cpu, double user, double system, double idle, double totalPercent) {}

    public record Disk(
            String device,
            String mountpoint,
            long size,
            long used,
            long available,
            double usedPercent,
            double inodesUsedPercent) {}

    /**
     * The load at one moment.
     *
     * @param timestamp in nanoseconds since 1970
     */
    public record Sample(
            Memory memory,
            @Field(json = "CPU") List<Core> cores,
            List<Disk> diskStats,
            Disk allocDirStats,
            long uptime,
            long timestamp,
            @Field(json = "CPUTicksConsumed") double mhzConsumed) {}

    private record Ticks(long user, long system, long idle, long all) {
        static final Ticks NONE = new Ticks(0, 0, 0, 0);
    }

    private final Path allocDir;
    private final String device;
    private final long totalMhz;
    private Map<String, Ticks> earlier = Map.of();
    private List<Core> cores = List.of();
    private Instant measured = Instant.EPOCH;

    public HostStats(Path allocDir, long totalMhz) {
        this.allocDir = allocDir;
        this.totalMhz = totalMhz;
        device = deviceOf(allocDir);
    }

    static String deviceOf(Path folder) {
        try {
            return Files.getFileStore(folder).name();
        } catch (IOException e) {
            // Inside a chroot, no mount point leads to the folder.
            return "unknown";
        }
    }

    static Memory memory() {
        Map<String, String> table = SystemFiles.table("/proc/meminfo", ':');
        long total = SystemFiles.bytes(table, "MemTotal");
        long available = SystemFiles.bytes(table, "MemAvailable");
        return new Memory(total, available, total - available, SystemFiles.bytes(table, "MemFree"));
    }

    /** Watches for a moment if nobody has asked lately, since a long average says little about the present. */
    public synchronized Sample sampleNow() throws IOException {
        if (Duration.between(measured, Instant.now()).compareTo(LONGEST_WINDOW) > 0) {
            measureCores();
            Threads.pause(SHORTEST_WINDOW);
        }
        return sample();
    }

    public synchronized Sample sample() throws IOException {
        Instant now = Instant.now();
        if (Duration.between(measured, now).abs().compareTo(SHORTEST_WINDOW) >= 0) {
            measureCores();
            measured = now;
        }
        DiskUsage usage = DiskUsage.of(allocDir);
        Disk disk = new Disk(
                device,
                allocDir.toString(),
                usage.size(),
                usage.used(),
                usage.available(),
                usage.usedPercent(),
                usage.inodesUsedPercent());
        double busy = cores.stream().mapToDouble(Core::totalPercent).average().orElse(0) / 100;
        long uptime =
                Long.parseLong(SystemFiles.read("/proc/uptime").orElse("0").split("\\.", 2)[0]);
        return new Sample(
                memory(),
                cores,
                List.of(disk),
                disk,
                uptime,
                ChronoUnit.NANOS.between(Instant.EPOCH, now),
                busy * totalMhz);
    }

    private void measureCores() {
        Map<String, Ticks> latest = new LinkedHashMap<>();
        SystemFiles.read("/proc/stat")
                .orElse("")
                .lines()
                .filter(line -> line.matches("cpu[0-9].*"))
                .forEach(line -> {
                    String[] fields = line.split(" +", -1);
                    // user, nice, system, idle, iowait, irq, softirq, steal
                    long[] ticks = Arrays.stream(fields, 1, 9)
                            .mapToLong(Long::parseLong)
                            .toArray();
                    latest.put(
                            fields[0],
                            new Ticks(
                                    ticks[0] + ticks[1],
                                    ticks[2],
                                    ticks[3] + ticks[4],
                                    LongStream.of(ticks).sum()));
                });
        cores = latest.entrySet().stream()
                .map(core -> between(core.getKey(), earlier.getOrDefault(core.getKey(), Ticks.NONE), core.getValue()))
                .toList();
        earlier = latest;
    }

    private static Core between(String name, Ticks then, Ticks now) {
        double percent = 100.0 / Math.max(1, now.all() - then.all());
        double idle = percent * (now.idle() - then.idle());
        return new Core(
                name, percent * (now.user() - then.user()), percent * (now.system() - then.system()), idle, 100 - idle);
    }
}
