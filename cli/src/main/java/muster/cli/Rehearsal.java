package muster.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import muster.cli.terminal.Terminal;

/**
 * Loads the classes that commands and agents need, so that the JVM can archive them as it exits. The launcher runs it
 * once after a build, with a scratch folder and a job file. Everything it starts stays on loopback.
 */
public final class Rehearsal {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String CLASS_FILE = ".class";

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path scratch = Files.createDirectories(Path.of(args[0]));
        Main.run(Terminal.system(), List.of("job", "run", "-output", args[1]));
        int http = startServerWithoutJournal(scratch);
        loadOwnClasses();
        Instant giveUp = Instant.now().plus(PATIENCE);
        while (!hasTriedTheJournal(http) && Instant.now().isBefore(giveUp)) {
            Thread.sleep(200);
        }
        System.exit(0);
    }

    /** Returns its HTTP port. */
    private static int startServerWithoutJournal(Path scratch) throws IOException {
        List<Integer> ports = freePorts(5);
        Path config = Files.writeString(scratch.resolve("agent.hcl"), """
                ports { http = %d, rpc = %d, serf = %d, consul = %d }
                journal { contact_points = ["127.0.0.1:%d"] }
                """.formatted(ports.toArray()));
        List<String> words = List.of("agent", "-server", "-config=" + config, "-data-dir=" + scratch.resolve("data"));
        Thread agent = new Thread(() -> Main.run(Terminal.system(), words));
        agent.setDaemon(true);
        agent.start();
        return ports.get(0);
    }

    private static List<Integer> freePorts(int count) throws IOException {
        if (count == 0) {
            return List.of();
        }
        try (ServerSocket held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Stream.concat(Stream.of(held.getLocalPort()), freePorts(count - 1).stream())
                    .toList();
        }
    }

    private static boolean hasTriedTheJournal(int http) {
        try {
            HttpURLConnection request = (HttpURLConnection) URI.create("http://127.0.0.1:" + http + "/v1/agent/health")
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            InputStream body = request.getResponseCode() == 200 ? request.getInputStream() : request.getErrorStream();
            return body != null && new String(body.readAllBytes(), StandardCharsets.UTF_8).contains("journal");
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Most of them run only once there is a journal, a leader or a task. */
    private static void loadOwnClasses() throws IOException {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (String.valueOf(Path.of(entry).getFileName()).matches("muster-.*\\.jar")) {
                try (JarFile jar = new JarFile(entry)) {
                    jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(CLASS_FILE))
                            .forEach(Rehearsal::load);
                }
            }
        }
    }

    private static void load(String file) {
        String name = file.substring(0, file.length() - CLASS_FILE.length()).replace('/', '.');
        try {
            Class.forName(name, false, Rehearsal.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(name + " is in a jar and cannot be loaded", e);
        }
    }
}
