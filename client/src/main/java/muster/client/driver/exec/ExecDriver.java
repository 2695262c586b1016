package muster.client.driver.exec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import muster.client.cgroup.Cgroup;
import muster.client.driver.Capabilities;
import muster.client.driver.Driver;
import muster.client.driver.Isolation;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.TaskNetwork;
import muster.client.driver.process.ProcessPolicy;
import muster.client.driver.process.Processes;
import muster.client.os.Namespaces;
import muster.client.os.ProcessId;
import muster.client.os.SystemFiles;
import muster.client.os.UnixUser;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.ConfigSchema;

/** Runs a program in a {@link Chroot}, in namespaces and a cgroup of its own, as a user without privileges. */
public final class ExecDriver implements Driver {
    private static final String DEFAULT_USER = "nobody";
    /** The one privilege that services commonly need. */
    private static final List<String> DEFAULT_CAPABILITIES = List.of("net_bind_service");

    /**
     * The configuration of one driver of this kind.
     *
     * @param sharesPids the default of a task's {@code pid_mode} is {@code host}
     * @param sharesIpc likewise of {@code ipc_mode}
     */
    public record Settings(
            ProcessPolicy policy, boolean sharesPids, boolean sharesIpc, List<String> allowedCapabilities) {
        public static final Settings DEFAULT = new Settings(
                new ProcessPolicy(List.of("root"), List.of(), List.of()), false, false, Capabilities.USUAL);
    }

    /** What a driver of this kind runs. */
    public interface Workload {
        String driver();

        ConfigSchema schema();

        /** Its node attributes. Throws, saying why, if the node cannot run it. */
        Map<String, String> probe() throws IOException;

        /** Files of the host that it needs, whatever {@code chroot_env} says. */
        List<Path> needs() throws IOException;

        List<String> command(ConfigBlock config, Cgroup.Limits limits) throws IOException;
    }

    private final Workload workload;
    private final Settings settings;
    private final Chroots chroots;
    private final Processes processes;

    public ExecDriver(Workload workload, Settings settings, Chroots chroots, Processes processes) {
        this.workload = workload;
        this.settings = settings;
        this.chroots = chroots;
        this.processes = processes;
    }

    @Override
    public String name() {
        return workload.driver();
    }

    @Override
    public Isolation isolation() {
        return Isolation.CHROOT;
    }

    @Override
    public Finding probe() {
        if (!UnixUser.agentIsRoot()) {
            return Finding.off("it needs a client that runs as root");
        }
        Processes.Support support = processes.support();
        if (!support.missingTool().isEmpty()) {
            return Finding.off(support.missingTool());
        }
        if (support.cgroups() == null) {
            return Finding.off("it needs cgroups: " + support.whyNoCgroups());
        }
        try {
            chroots.check();
            Map<String, String> attributes = new TreeMap<>(workload.probe());
            attributes.putAll(support.attributes());
            return Finding.healthy(attributes);
        } catch (IOException e) {
            return Finding.off(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public UnixUser account(String asked) throws IOException {
        return settings.policy().account(asked.isEmpty() ? DEFAULT_USER : asked);
    }

    @Override
    public CompletableFuture<TaskHandle> start(Launch launch) throws IOException {
        ConfigBlock config = workload.schema().read(launch.config());
        Chroot chroot = chroots.of(launch.taskFolder());
        String folder = config.text("work_dir", "/");
        List<String> env = new ArrayList<>(confinement(launch, config, folder));
        env.addAll(chroot.env());
        List<String> written = workload.command(config, launch.limits());
        List<Path> needed = workload.needs();
        ProcessId supervisor = Namespaces.apart(thread -> {
            List<Namespaces.Kind> namespaces = isolate(thread, launch.network(), config);
            chroot.build(launch, needed);
            chroot.requireFolder(folder);
            List<String> command = new ArrayList<>(written);
            command.set(0, chroot.locate(written.get(0), launch.environment().get("PATH")));
            return processes.start(
                    launch, new Processes.Plan(env, command, launch.environment(), Path.of("/"), namespaces, 0));
        });
        return CompletableFuture.completedFuture(processes.supervise(launch.run(), supervisor));
    }

    /** The supervisor becomes process 1, so the task gets signals as on a host, and nothing outlives them both. */
    private List<Namespaces.Kind> isolate(Namespaces thread, TaskNetwork network, ConfigBlock config)
            throws IOException {
        List<Namespaces.Kind> namespaces = new ArrayList<>(List.of(Namespaces.Kind.MOUNT));
        if (!shares(config, "pid_mode", settings.sharesPids())) {
            namespaces.add(Namespaces.Kind.PID);
        }
        if (!shares(config, "ipc_mode", settings.sharesIpc())) {
            namespaces.add(Namespaces.Kind.IPC);
        }
        for (Namespaces.Kind kind : namespaces) {
            thread.create(kind);
        }
        if (network.namespace() != null) {
            thread.enter(Namespaces.Kind.NETWORK, network.namespace());
            namespaces.add(Namespaces.Kind.NETWORK);
        }
        if (!network.hostname().isEmpty()) {
            thread.nameHost(network.hostname());
            namespaces.add(Namespaces.Kind.HOSTNAME);
        }
        return namespaces;
    }

    private static boolean shares(ConfigBlock config, String key, boolean byDefault) {
        return config.text(key, byDefault ? "host" : "private").equals("host");
    }

    /**
     * Programs of the host that change the root and then the user. A job controls what is in its root, down to {@code
     * /etc/ld.so.preload}, so nothing is loaded from there while it would still run as root.
     */
    private List<String> confinement(Launch launch, ConfigBlock config, String folder) throws IOException {
        UnixUser user = requireNonNull(launch.user());
        if (user.uid() == 0 && !config.texts("cap_drop").isEmpty()) {
            throw new IllegalArgumentException("cap_drop cannot take anything from a task that runs as root");
        }
        long held = Chroots.agentCapabilities();
        String kept = Capabilities.granted(DEFAULT_CAPABILITIES, settings.allowedCapabilities(), config).stream()
                .map(Capabilities::number)
                .filter(number -> (held >>> number & 1) != 0)
                .map(number -> "+cap_" + number)
                .collect(Collectors.joining(","));
        List<String> argv = new ArrayList<>(List.of(
                SystemFiles.requiredTool("setpriv"),
                "--no-new-privs",
                "--regid=" + user.gid(),
                "--groups="
                        + user.groups().stream().map(Integer::toUnsignedString).collect(Collectors.joining(","))));
        if (!kept.isEmpty()) {
            argv.addAll(List.of("--securebits=+no_setuid_fixup", "--inh-caps=" + kept, "--ambient-caps=" + kept));
        }
        argv.addAll(List.of(
                SystemFiles.requiredTool("unshare"),
                "--mount-proc",
                "--propagation=unchanged",
                "--root=" + launch.taskFolder(),
                "--wd=" + folder,
                "--setuid=" + Integer.toUnsignedString(user.uid())));
        return argv;
    }

    @Override
    public Optional<TaskHandle> recover(Run run) {
        return processes.recover(run);
    }
}
