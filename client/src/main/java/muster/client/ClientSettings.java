package muster.client;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import muster.client.artifact.ArtifactSettings;
import muster.client.template.TemplateSettings;
import muster.protocol.tls.Tls;
import org.jspecify.annotations.Nullable;

/**
 * A client's configuration.
 *
 * @param version the release of Muster, for the node's attributes
 * @param servers the servers' rpc addresses, {@code host} or {@code host:port}; others are learned from them
 * @param options the {@code client.options} block; {@link #OPTIONS} lists the keys that have an effect
 * @param httpBind where to serve HTTP, or null when the agent is also a server
 * @param httpAdvertise the {@code host:port} at which others reach this agent's HTTP API
 */
public record ClientSettings(
        String name,
        String version,
        String region,
        String datacenter,
        String nodeClass,
        String nodePool,
        SortedMap<String, String> meta,
        Path stateDir,
        Path allocDir,
        List<String> servers,
        SortedMap<String, String> options,
        RuntimeSettings runtime,
        Duration maxKillTimeout,
        boolean disableRemoteExec,
        Capacity capacity,
        Reserved reserved,
        Network network,
        Gc gc,
        ArtifactSettings artifacts,
        TemplateSettings templates,
        @Nullable InetSocketAddress httpBind,
        String httpAdvertise,
        Tls tls,
        boolean aclEnabled,
        boolean publishAllocationMetrics) {

    public static final List<String> OPTIONS =
            List.of("driver.allowlist", "driver.denylist", "env.denylist", "user.denylist", "user.checked_drivers");

    /** What the node offers in place of what it measures. Zero means to measure. */
    public record Capacity(int cpuMhz, int memoryMb, int diskMb) {}

    /** What tasks may not use. Ports are written like {@code 22,80,8500-8600}. */
    public record Reserved(int cpuMhz, int memoryMb, int diskMb, String ports) {
        public static final Reserved NOTHING = new Reserved(0, 0, 0, "");
    }

    /** An empty {@code device} means the one with the default route. */
    public record Network(String device, int minDynamicPort, int maxDynamicPort) {
        public static final Network DEFAULT = new Network("", 20000, 32000);
    }

    /** When finished allocations' folders are removed. The thresholds are percentages. */
    public record Gc(Duration interval, int maxAllocations, double diskThreshold, double inodeThreshold) {
        public static final Gc DEFAULT = new Gc(Duration.ofMinutes(1), 50, 80, 70);
    }

    /** An option that is a comma-separated list. */
    public Optional<List<String>> listOption(String key) {
        return Optional.ofNullable(options.get(key))
                .map(list -> Arrays.stream(list.split(",", -1))
                        .map(String::strip)
                        .filter(item -> !item.isEmpty())
                        .toList());
    }

    public boolean allowsDriver(String driver) {
        List<String> allowed = listOption("driver.allowlist").orElse(List.of());
        return (allowed.isEmpty() || allowed.contains(driver))
                && !listOption("driver.denylist").orElse(List.of()).contains(driver);
    }
}
