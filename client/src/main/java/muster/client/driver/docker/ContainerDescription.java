package muster.client.driver.docker;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.client.cgroup.Cgroup;
import muster.client.driver.Capabilities;
import muster.client.driver.Launch;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.image.ImageName;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.text.Glob;

/** Turns a task into the engine's description of a container. What the client forbids is an {@link IllegalArgumentException}. */
record ContainerDescription(DockerSettings settings, Launch launch, ConfigBlock config, boolean podman) {
    private static final long MIB = 1024 * 1024;
    private static final long USUAL_PERIOD_MICROS = 100_000;
    private static final long LEAST_QUOTA_MICROS = 1000;
    private static final String LABEL = "com.hashicorp.nomad.";

    /** Settings that the engine takes as they are, by its names for them. */
    private static final Map<String, String> PASSED_ON = Map.of(
            "pid_mode", "PidMode",
            "ipc_mode", "IpcMode",
            "uts_mode", "UTSMode",
            "userns_mode", "UsernsMode",
            "cgroupns", "CgroupnsMode",
            "cpuset_cpus", "CpusetCpus",
            "volume_driver", "VolumeDriver",
            "runtime", "Runtime");

    /** The tools that people use with Nomad find containers by this name and these labels. */
    String name() {
        return launch.subject().task().name().replaceAll("[^\\w.-]", "_").replaceFirst("^[_.-]", "x$0") + "-"
                + launch.subject().allocation().id();
    }

    ObjectNode json() throws IOException {
        ObjectNode container = Engine.object();
        ObjectNode host = container.putObject("HostConfig");
        ContainerMounts mounts = new ContainerMounts(settings.allowances(), launch.taskFolder());
        describeProcess(container);
        labels().forEach(container.putObject("Labels")::put);
        PASSED_ON.forEach((key, name) -> {
            if (!config.text(key).isEmpty()) {
                host.put(name, config.text(key));
            }
        });
        describePrivileges(host, mounts);
        describeLimits(host);
        describeLogging(host.putObject("LogConfig"));
        mounts.describe(host, launch, config, new ContainerNetwork(launch, config).describe(container, host, podman));
        return container;
    }

    private void describeProcess(ObjectNode container) {
        container
                .put("Image", ImageName.parse(config.text("image")).toString())
                .put("User", launch.subject().task().user())
                .put("WorkingDir", config.text("work_dir"))
                .put("Tty", config.flag("tty"))
                .put("OpenStdin", config.flag("interactive"));
        ArrayNode variables = container.putArray("Env");
        launch.environment().forEach((name, value) -> variables.add(name + "=" + value));
        if (!config.texts("entrypoint").isEmpty()) {
            config.texts("entrypoint").forEach(container.putArray("Entrypoint")::add);
        }
        if (!config.text("command").isEmpty()) {
            container.putArray("Cmd").add(config.text("command"));
        }
        config.texts("args")
                .forEach(argument -> container.withArrayProperty("Cmd").add(argument));
        if (config.block("healthchecks").flag("disable")) {
            container.putObject("Healthcheck").putArray("Test").add("NONE");
        }
    }

    private SortedMap<String, String> labels() {
        Launch.Subject subject = launch.subject();
        SortedMap<String, String> labels = new TreeMap<>(config.pairs("labels"));
        Map.of(
                        "job_name", subject.job().name(),
                        "job_id", subject.job().id(),
                        "task_group_name", subject.allocation().group(),
                        "task_name", subject.task().name(),
                        "namespace", subject.job().namespace(),
                        "node_name", subject.node().name(),
                        "node_id", subject.node().id())
                .forEach((name, value) -> {
                    if (settings.extraLabels().stream()
                            .anyMatch(pattern -> Glob.of(pattern).matches(name))) {
                        labels.put(LABEL + name, value);
                    }
                });
        labels.put(LABEL + "alloc_id", subject.allocation().id());
        labels.put(Housekeeping.OWNER, launch.run().folder().toString());
        return labels;
    }

    private void describePrivileges(ObjectNode host, ContainerMounts mounts) throws IOException {
        DockerSettings.Allowances allowed = settings.allowances();
        if (config.flag("privileged") && !allowed.privileged()) {
            throw new IllegalArgumentException(
                    "privileged = true needs allow_privileged in the client's docker plugin");
        }
        String runtime = config.text("runtime");
        if (!runtime.isEmpty() && !allowed.runtimes().contains(runtime)) {
            throw new IllegalArgumentException("runtime \"" + runtime + "\" is not in the client's allow_runtimes");
        }
        host.put("Privileged", config.flag("privileged")).put("ReadonlyRootfs", config.flag("readonly_rootfs"));
        if (config.has("init")) {
            host.put("Init", config.flag("init"));
        }
        if (!config.flag("privileged")) {
            host.putArray("CapDrop").add("ALL");
            ArrayNode added = host.putArray("CapAdd");
            Capabilities.granted(Capabilities.USUAL, allowed.capabilities(), config)
                    .forEach(name -> added.add(name.toUpperCase(Locale.ROOT)));
        }
        config.texts("group_add").forEach(host.putArray("GroupAdd")::add);
        config.pairs("sysctl").forEach(host.putObject("Sysctls")::put);
        for (String option : config.texts("security_opt")) {
            // The API takes a profile's text, where the command line takes its file.
            boolean namesFile = option.matches("seccomp[=:](?!unconfined$|builtin$|\\{).+");
            host.withArrayProperty("SecurityOpt")
                    .add(
                            namesFile
                                    ? "seccomp=" + Files.readString(mounts.file(option.substring("seccomp=".length())))
                                    : option);
        }
        for (ConfigBlock device : config.blocks("devices")) {
            host.withArrayProperty("Devices")
                    .addObject()
                    .put("PathOnHost", device.text("host_path"))
                    .put("PathInContainer", device.text("container_path", device.text("host_path")))
                    .put("CgroupPermissions", device.text("cgroup_permissions", "rwm"));
        }
    }

    private void describeLimits(ObjectNode host) {
        Cgroup.Limits limits = launch.limits();
        long reserved = launch.subject().task().resources().memoryMb() * MIB;
        long most = Math.max(limits.memoryBytes(), config.number("memory_hard_limit") * MIB);
        host.put("Memory", most)
                .put("MemorySwap", most)
                .put("MemoryReservation", most > reserved ? reserved : 0)
                .put("CpuShares", limits.shares())
                .put("ShmSize", config.number("shm_size"))
                .put("OomScoreAdj", config.number("oom_score_adj"));
        if (config.flag("cpu_hard_limit")) {
            long period = config.number("cpu_cfs_period") > 0 ? config.number("cpu_cfs_period") : USUAL_PERIOD_MICROS;
            long nodeMhz = Math.max(1, launch.subject().node().total().cpuMhz());
            long quota = period * launch.subject().node().cpuCores() * limits.cpuMhz() / nodeMhz;
            host.put("CpuPeriod", period).put("CpuQuota", Math.max(LEAST_QUOTA_MICROS, quota));
        }
        long allowedPids = settings.allowances().pidsLimit();
        long pids = config.number("pids_limit");
        if (allowedPids > 0 && pids > allowedPids) {
            throw new IllegalArgumentException("pids_limit " + pids + " is above the client's limit of " + allowedPids);
        }
        if (pids > 0 || allowedPids > 0) {
            host.put("PidsLimit", pids > 0 ? pids : allowedPids);
        }
        config.pairs("storage_opt").forEach(host.putObject("StorageOpt")::put);
        config.pairs("ulimit").forEach((name, range) -> {
            if (!range.matches("-?[0-9]{1,18}(:-?[0-9]{1,18})?")) {
                throw new IllegalArgumentException(
                        "ulimit " + name + " is \"" + range + "\", not a number or soft:hard");
            }
            List<String> ends = List.of(range.split(":", -1));
            host.withArrayProperty("Ulimits")
                    .addObject()
                    .put("Name", name)
                    .put("Soft", Long.parseLong(ends.get(0)))
                    .put("Hard", Long.parseLong(ends.get(ends.size() - 1)));
        });
    }

    /** The engine keeps as much as the task's logs would, so that nothing they could hold is lost while the agent is away. */
    private void describeLogging(ObjectNode logging) {
        ConfigBlock asked = config.block("logging");
        String named = asked.text("type", asked.text("driver"));
        ObjectNode options = logging.putObject("Config");
        String type = named.isEmpty() ? settings.logging().type() : named;
        logging.put("Type", type.isEmpty() ? "json-file" : type);
        if (type.isEmpty() || type.equals("json-file")) {
            var kept = launch.subject().task().logConfig();
            options.put("max-size", kept.maxFileSizeMb() + "m").put("max-file", String.valueOf(kept.maxFiles() + 1));
        }
        if (named.isEmpty()) {
            settings.logging().options().forEach(options::put);
        }
        asked.pairs("config").forEach(options::put);
    }
}
