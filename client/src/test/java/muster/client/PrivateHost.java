package muster.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static muster.client.Eventually.eventually;
import static muster.client.SampleRuntimes.need;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import muster.client.network.NetworkSettings;
import muster.client.os.Folders;
import muster.client.os.Mounts;
import muster.client.os.Namespaces;
import muster.client.os.Program;
import muster.client.os.SystemFiles;
import muster.client.os.UnixUser;

/** A real Podman, registry and CNI plugins in a network of their own, so that tests leave the machine's alone. */
final class PrivateHost implements AutoCloseable {
    static final String IMAGE = "localhost/busybox:test";
    static final String REGISTRY = "127.0.0.1:5000";

    private final Path home;
    private final Path network;
    private final List<Process> daemons = new ArrayList<>();
    private Process engine;

    PrivateHost(Path home) throws IOException {
        need(UnixUser.agentIsRoot(), "root");
        for (String tool : List.of("podman", "runc", "busybox", "docker-registry", "htpasswd", "iptables", "ip")) {
            need(SystemFiles.tool(tool).isPresent(), tool);
        }
        this.home = home;
        network = Files.createFile(home.resolve("network"));
        Namespaces.apart(thread -> {
            thread.create(Namespaces.Kind.NETWORK);
            Mounts.bind(Namespaces.Kind.NETWORK.ofThisThread(), network);
            return true;
        });
        run(SystemFiles.requiredTool("ip"), "link", "set", "lo", "up");
        Files.writeString(home.resolve("containers.conf"), """
                [containers]
                default_ulimits = []
                [engine]
                runtime = "runc"
                cgroup_manager = "cgroupfs"
                events_logger = "file"
                lock_type = "file"
                tmp_dir = "%1$s/tmp"
                [network]
                network_config_dir = "%1$s/networks"
                """.formatted(home));
        Files.writeString(
                home.resolve("registries.conf"), "[[registry]]\nlocation = \"" + REGISTRY + "\"\ninsecure = true\n");
        importImage();
        startEngine();
    }

    private void importImage() throws IOException {
        Path tools = Files.createDirectories(home.resolve("image/bin"));
        Path busybox = Files.copy(Path.of(SystemFiles.requiredTool("busybox")), tools.resolve("busybox"));
        for (String tool : "sh cat echo sleep httpd wget hostname id seq grep stty touch ls".split(" ", -1)) {
            Files.createSymbolicLink(tools.resolve(tool), busybox.getFileName());
        }
        run("tar", "-cf", "image.tar", "-C", "image", "bin");
        podman("import", "-q", "--change=ENV=PATH=/bin", "--change=ENV=FROM_IMAGE=yes", "image.tar", IMAGE);
    }

    Path socket() {
        return home.resolve("engine.sock");
    }

    void startEngine() throws IOException {
        engine = daemon(podmanCommand("system", "service", "--time=0", "unix://" + socket()));
        eventually(() -> assertThat(socket()).exists());
    }

    /** Its containers run on. */
    void stopEngine() throws IOException {
        engine.destroyForcibly().onExit().join();
        Files.delete(socket());
    }

    /** Its one account is "ann", with the password "secret". */
    void startRegistry() throws IOException {
        run("htpasswd", "-Bbc", "-C4", "accounts", "ann", "secret");
        Files.writeString(home.resolve("registry.yml"), """
                version: 0.1
                storage: {filesystem: {rootdirectory: %1$s/registry}}
                http: {addr: "%2$s"}
                auth: {htpasswd: {realm: test, path: %1$s/accounts}}
                """.formatted(home, REGISTRY));
        daemon("docker-registry", "serve", "registry.yml");
        eventually(() -> fetch(5000));
    }

    /** Each plugin, and iptables, is a script that runs the real one in this network. */
    NetworkSettings plugins() throws IOException {
        Path folder = Files.createDirectories(home.resolve("cni"));
        Path real = NetworkSettings.DEFAULT.pluginFolders().stream()
                .map(Path::of)
                .filter(candidate -> Files.exists(candidate.resolve("bridge")))
                .findFirst()
                .orElse(null);
        need(real != null, "the CNI plugins");
        List<Path> programs = new ArrayList<>(Folders.list(real));
        programs.add(Path.of(SystemFiles.requiredTool("iptables")));
        for (Path program : programs) {
            Path script = folder.resolve(program.getFileName());
            Files.writeString(script, "#!/bin/sh\nexec nsenter --net=%s %s \"$@\"\n".formatted(network, program));
            assertThat(script.toFile().setExecutable(true)).isTrue();
        }
        return new NetworkSettings(
                List.of(folder.toString()), home + "/lists", "muster-test", "172.26.64.0/20", "", false, true);
    }

    /** The answer to a request for {@code /} on this network's loopback. */
    String fetch(int port) throws IOException {
        return Namespaces.apart(thread -> {
            thread.enter(Namespaces.Kind.NETWORK, network);
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 2000);
                socket.setSoTimeout(5000);
                socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
                return new String(socket.getInputStream().readAllBytes(), UTF_8);
            }
        });
    }

    String podman(String... arguments) throws IOException {
        return run(podmanCommand(arguments));
    }

    private String[] podmanCommand(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of("podman", "--root=" + home + "/root", "--runroot=" + home + "/run", "--storage-driver=vfs"));
        command.addAll(List.of(arguments));
        return command.toArray(String[]::new);
    }

    String run(String... command) throws IOException {
        Program.Result result = Program.run(inside(command), new byte[0], Duration.ofMinutes(2));
        assertThat(result.code()).as(result.text()).isZero();
        return result.text();
    }

    private Process daemon(String... command) throws IOException {
        Process daemon = inside(command)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        home.resolve("daemons.log").toFile()))
                .start();
        daemons.add(daemon);
        return daemon;
    }

    private ProcessBuilder inside(String... command) {
        ProcessBuilder builder = new ProcessBuilder("nsenter", "--net=" + network);
        builder.command().addAll(List.of(command));
        builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
        builder.environment().put("CONTAINERS_CONF", home + "/containers.conf");
        builder.environment().put("CONTAINERS_REGISTRIES_CONF", home + "/registries.conf");
        return builder.directory(home.toFile()).redirectErrorStream(true);
    }

    @Override
    public void close() throws IOException {
        daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
        podman("rm", "--all", "--force", "--time=0");
        Mounts.detach(network);
    }
}
