package muster.cli;

import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import muster.cli.terminal.Terminal;
import muster.persistence.embedded.EmbeddedCassandra;
import muster.persistence.embedded.JournalNode;

/**
 * Loads the classes that commands, servers and the journal need, so that their JVMs can archive them as they exit.
 * {@code muster-archive-classes} runs it, with a scratch folder and the place for the journal's archive. Everything it
 * starts stays on loopback.
 */
public final class Rehearsal {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String CLASS_FILE = ".class";
    private static final String JOB = """
            job "rehearsal" {
              group "group" {
                task "task" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                }
              }
            }
            """;

    private Rehearsal() {}

    public static void main(String[] args) {
        int code = 1;
        try {
            rehearse(Path.of(args[0]), args[1]);
            code = 0;
        } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
            System.err.println("The rehearsal failed: " + e);
        } finally {
            // The server's threads would keep the JVM alive.
            System.exit(code);
        }
    }

    private static void rehearse(Path scratch, String journalArchive) throws IOException, InterruptedException {
        JournalNode node = JournalNode.onFreePorts(scratch.resolve("journal"));
        try (EmbeddedCassandra journal = EmbeddedCassandra.launch(node, "-XX:ArchiveClassesAtExit=" + journalArchive)) {
            loadOwnClasses();
            journal.awaitReady();
            String address = "http://127.0.0.1:" + startServer(scratch, node);
            Instant giveUp = Instant.now().plus(PATIENCE);
            while (!isHealthy(address) && Instant.now().isBefore(giveUp)) {
                Thread.sleep(200);
            }
            Path job = Files.writeString(scratch.resolve("job.hcl"), JOB);
            run(List.of("job", "run", "-detach", "-address=" + address, job.toString()));
            run(List.of("job", "status", "-address=" + address, "rehearsal"));
            // Writing the archive can take longer than close() waits.
            ProcessHandle.of(journal.pid()).ifPresent(ProcessHandle::destroy);
            journal.onExit()
                    .toCompletableFuture()
                    .orTimeout(3, TimeUnit.MINUTES)
                    .join();
        }
    }

    /** Without the user's environment, whose token, region and certificates are meant for another cluster. */
    private static void run(List<String> words) {
        Main.run(Terminal.system().with(Map.of()), words);
    }

    /** Returns its HTTP port. */
    private static int startServer(Path scratch, JournalNode journal) throws IOException {
        List<Integer> ports = freePorts(4);
        Path config = Files.writeString(
                scratch.resolve("agent.hcl"),
                "ports { http = %d, rpc = %d, serf = %d, consul = %d }\n".formatted(ports.toArray())
                        + "journal { contact_points = [\"%s\"] }\n".formatted(journal.hostAndPort()));
        Thread agent = new Thread(
                () -> run(List.of("agent", "-server", "-config=" + config, "-data-dir=" + scratch.resolve("data"))));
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

    private static boolean isHealthy(String address) {
        try {
            HttpURLConnection request = (HttpURLConnection)
                    URI.create(address + "/v1/agent/health").toURL().openConnection(Proxy.NO_PROXY);
            return request.getResponseCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Most of them run only once there is a task, a failure or a particular request. */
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
