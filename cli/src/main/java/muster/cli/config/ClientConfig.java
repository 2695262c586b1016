package muster.cli.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import muster.cli.terminal.Installation;
import muster.client.ClientSettings;
import muster.client.artifact.ArtifactSettings;
import muster.client.template.TemplateSettings;

/** Turns an agent's configuration into the client's settings. */
public final class ClientConfig {
    /** How {@code raw_exec} was turned on before there were plugin blocks. */
    static final String RAW_EXEC_OPTION = "driver.raw_exec.enable";

    private static final int SERVER_MB = 1024;
    private static final int JOURNAL_MB = 768;

    private ClientConfig() {}

    public static ClientSettings settings(AgentConfig config, Path dataDir) {
        return new ClientSettings(
                config.name(),
                Installation.version(),
                config.get(Keys.REGION),
                config.get(Keys.DATACENTER),
                config.get(Keys.NODE_CLASS),
                config.get(Keys.NODE_POOL),
                config.get(Keys.META),
                config.get(Keys.STATE_DIR).orElse(dataDir.resolve("client")),
                config.get(Keys.ALLOC_DIR).orElse(dataDir.resolve("alloc")),
                config.servers().stream().map(Endpoint::toString).toList(),
                config.get(Keys.OPTIONS),
                RuntimeConfig.settings(config),
                config.get(Keys.MAX_KILL_TIMEOUT),
                config.get(Keys.DISABLE_REMOTE_EXEC),
                new ClientSettings.Capacity(
                        config.get(Keys.CPU_TOTAL), config.get(Keys.MEMORY_TOTAL), config.get(Keys.DISK_TOTAL)),
                new ClientSettings.Reserved(
                        config.get(Keys.RESERVED_CPU),
                        config.get(Keys.RESERVED_MEMORY).orElseGet(() -> memoryOfOwnServer(config)),
                        config.get(Keys.RESERVED_DISK),
                        config.get(Keys.RESERVED_PORTS)),
                new ClientSettings.Network(
                        config.get(Keys.NETWORK_INTERFACE),
                        config.get(Keys.MIN_DYNAMIC_PORT),
                        config.get(Keys.MAX_DYNAMIC_PORT)),
                new ClientSettings.Gc(
                        config.get(Keys.CLIENT_GC_INTERVAL),
                        config.get(Keys.GC_MAX_ALLOCS),
                        config.get(Keys.GC_DISK),
                        config.get(Keys.GC_INODES)),
                new ArtifactSettings(
                        config.get(Keys.ARTIFACT_HTTP_TIMEOUT),
                        config.get(Keys.ARTIFACT_HTTP_SIZE),
                        config.get(Keys.ARTIFACT_GIT_TIMEOUT),
                        config.get(Keys.ARTIFACT_UNPACKED_SIZE),
                        config.get(Keys.ARTIFACT_UNPACKED_FILES),
                        config.get(Keys.ARTIFACT_UNINSPECTED),
                        List.of(config.get(Keys.ARTIFACT_VARIABLES).split("\\s*,\\s*", -1))),
                new TemplateSettings(config.get(Keys.TEMPLATE_DENYLIST), config.get(Keys.TEMPLATE_UNSANDBOXED)),
                config.isServer() ? null : config.http().bind(),
                config.http().advertised().toString(),
                config.tls(),
                config.get(Keys.ACL),
                config.get(Keys.ALLOCATION_METRICS));
    }

    /** Tasks must not starve a server in the same agent; on a small machine they still get half. */
    private static int memoryOfOwnServer(AgentConfig config) {
        if (!config.isServer()) {
            return 0;
        }
        long totalMb = config.get(Keys.MEMORY_TOTAL) > 0
                ? config.get(Keys.MEMORY_TOTAL)
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize()
                        >> 20;
        return (int) Math.min(SERVER_MB + (config.runsOwnJournal() ? JOURNAL_MB : 0), totalMb / 2);
    }
}
