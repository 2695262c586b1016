package muster.protocol.spec.driver;

import java.util.Map;
import java.util.Optional;

/** What each driver's {@code config} may hold. */
public final class DriverSchemas {
    private static final long MOST = 1L << 50;

    public static final ConfigSchema RAW_EXEC = process("raw_exec")
            .needs("a command", "command")
            .text("command")
            .number(0, 1000, "oom_score_adj")
            .texts("denied_envvars")
            .refused("cgroup overrides", "cgroup_v1_override", "cgroup_v2_override");

    public static final ConfigSchema EXEC =
            isolated("exec").needs("a command", "command").text("command");

    public static final ConfigSchema JAVA = isolated("java")
            .needs("a jar_path or a class", "jar_path", "class")
            .text("jar_path", "class", "class_path")
            .texts("jvm_options");

    public static final ConfigSchema DOCKER = ConfigSchema.of("docker")
            .needs("an image", "image")
            .text("image", "load", "command", "work_dir", "hostname", "runtime", "volume_driver")
            .text("network_mode", "mac_address", "ipv4_address", "ipv6_address")
            .text("pid_mode", "ipc_mode", "uts_mode", "userns_mode", "cpuset_cpus")
            .oneOf("cgroupns", "host", "private")
            .texts("args", "entrypoint", "ports", "volumes", "cap_add", "cap_drop", "group_add", "security_opt")
            .texts("dns_servers", "dns_search_domains", "dns_options", "extra_hosts", "network_aliases")
            .flag("force_pull", "auth_soft_fail", "privileged", "interactive", "tty", "init", "readonly_rootfs")
            .flag("cpu_hard_limit")
            .duration("image_pull_timeout")
            .number(0, MOST, "shm_size", "pids_limit")
            .number(0, Integer.MAX_VALUE, "memory_hard_limit", "container_exists_attempts")
            .number(0, 1_000_000, "cpu_cfs_period")
            .number(0, 1000, "oom_score_adj")
            .pairs("port_map", "labels", "sysctl", "ulimit", "storage_opt")
            .blocks(ConfigSchema.of("auth").text("username", "password", "email", "server_address"), "auth")
            .blocks(ConfigSchema.of("logging").text("type", "driver").pairs("config"), "logging")
            .blocks(ConfigSchema.of("healthchecks").flag("disable"), "healthchecks")
            .blocks(device(), "devices")
            .blocks(mount(), "mount", "mounts")
            .refused("advertising a container's IPv6 address", "advertise_ipv6_address")
            .refused("Windows containers", "isolation");

    private DriverSchemas() {}

    /** Empty for a driver that Muster does not have. */
    public static Optional<ConfigSchema> of(String driver) {
        return Optional.ofNullable(Map.of("raw_exec", RAW_EXEC, "exec", EXEC, "java", JAVA, "docker", DOCKER)
                .get(driver));
    }

    private static ConfigSchema process(String name) {
        return ConfigSchema.of(name).texts("args").matching("/.*", "an absolute path", "work_dir");
    }

    private static ConfigSchema isolated(String name) {
        return process(name)
                .oneOf("pid_mode", "private", "host")
                .oneOf("ipc_mode", "private", "host")
                .texts("cap_add", "cap_drop");
    }

    private static ConfigSchema device() {
        return ConfigSchema.of("a device")
                .needs("a host_path", "host_path")
                .text("host_path", "container_path")
                .matching("[rwm]+", "made of r, w and m", "cgroup_permissions");
    }

    private static ConfigSchema mount() {
        ConfigSchema volume = ConfigSchema.of("volume_options")
                .flag("no_copy")
                .pairs("labels")
                .blocks(ConfigSchema.of("driver_config").text("name").pairs("options"), "driver_config");
        return ConfigSchema.of("a mount")
                .needs("a target", "target")
                .oneOf("type", "bind", "volume", "tmpfs")
                .text("source", "target")
                .flag("readonly")
                .blocks(ConfigSchema.of("bind_options").text("propagation"), "bind_options")
                .blocks(ConfigSchema.of("tmpfs_options").number(0, MOST, "size", "mode"), "tmpfs_options")
                .blocks(volume, "volume_options");
    }
}
