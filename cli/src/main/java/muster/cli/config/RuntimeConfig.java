package muster.cli.config;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.RuntimeSettings;
import muster.client.driver.exec.Chroots;
import muster.client.driver.exec.ExecDriver;
import muster.client.driver.process.ProcessPolicy;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.network.NetworkSettings;
import muster.protocol.node.HostVolume;

/** Turns an agent's configuration into the settings of drivers, volumes and the bridge network. */
final class RuntimeConfig {
    private final AgentConfig config;

    private RuntimeConfig(AgentConfig config) {
        this.config = config;
    }

    /** Throws {@link IllegalArgumentException} for settings that do not fit together. */
    static RuntimeSettings settings(AgentConfig config) {
        RuntimeConfig reader = new RuntimeConfig(config);
        SortedMap<String, String> chroot = config.get(RuntimeKeys.CHROOT);
        return new RuntimeSettings(
                reader.rawExec(),
                reader.isolating("exec", RuntimeKeys.EXEC),
                reader.isolating("java", RuntimeKeys.JAVA),
                DockerKeys.settings(config),
                new NetworkSettings(
                        config.get(RuntimeKeys.CNI_PATH),
                        config.get(RuntimeKeys.CNI_CONFIG),
                        config.get(RuntimeKeys.BRIDGE),
                        config.get(RuntimeKeys.SUBNET),
                        config.get(RuntimeKeys.SUBNET6),
                        config.get(RuntimeKeys.HAIRPIN),
                        config.get(RuntimeKeys.ANY_ADDRESS)),
                chroot.isEmpty() ? Chroots.USUAL_CONTENTS : chroot,
                config.get(RuntimeKeys.CGROUP_PARENT),
                reader.hostVolumes());
    }

    private RawExecDriver.Settings rawExec() {
        return new RawExecDriver.Settings(
                config.get(Keys.RAW_EXEC)
                        || option(ClientConfig.RAW_EXEC_OPTION, "").matches("1|true"),
                policy("raw_exec", RuntimeKeys.RAW_EXEC_DENIALS),
                config.get(RuntimeKeys.DENIED_VARIABLES));
    }

    private ExecDriver.Settings isolating(String driver, RuntimeKeys.Isolating keys) {
        return new ExecDriver.Settings(
                policy(driver, keys.denials()),
                config.get(keys.pidMode()).equals("host"),
                config.get(keys.ipcMode()).equals("host"),
                config.get(keys.capabilities()));
    }

    private ProcessPolicy policy(String driver, RuntimeKeys.Denials denials) {
        return new ProcessPolicy(deniedUsers(driver), config.get(denials.uids()), config.get(denials.gids()));
    }

    private List<String> deniedUsers(String driver) {
        return words(option("user.checked_drivers", "exec,java")).contains(driver)
                ? words(option("user.denylist", "root"))
                : List.of();
    }

    private String option(String name, String otherwise) {
        return config.get(Keys.OPTIONS).getOrDefault(name, otherwise);
    }

    private static List<String> words(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private SortedMap<String, HostVolume> hostVolumes() {
        SortedMap<String, String> entries = config.get(RuntimeKeys.HOST_VOLUMES);
        SortedMap<String, HostVolume> volumes = new TreeMap<>();
        for (String entry : entries.keySet()) {
            String name = entry.substring(0, entry.lastIndexOf('.'));
            String path = entries.get(name + ".path");
            if (path == null) {
                throw new IllegalArgumentException("host_volume \"" + name + "\" needs a path");
            }
            volumes.put(name, new HostVolume(path, "true".equals(entries.get(name + ".read_only"))));
        }
        return volumes;
    }
}
