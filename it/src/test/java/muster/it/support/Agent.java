package muster.it.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** A server or a client, with a folder and ports of its own. */
public record Agent(String name, Path home, int httpPort, Program program) implements AutoCloseable {

    /** The configuration may use the ports that follow {@code httpPort}, which must be free: rpc, serf and consul. */
    public static Agent configured(Path root, String name, int httpPort, String configuration) {
        Path home = root.resolve(name);
        try {
            Files.createDirectories(home);
            Files.writeString(home.resolve("agent.hcl"), """
                    name = "%s"
                    data_dir = "%s"
                    ports { http = %d, rpc = %d, serf = %d, consul = %d }
                    %s
                    """.formatted(
                    name, home.resolve("data"), httpPort, httpPort + 1, httpPort + 2, httpPort + 3, configuration));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Agent(name, home, httpPort, new Program(home.resolve("log"), "agent", "-config=" + home));
    }

    public static Agent server(Path root, String name, int httpPort, List<String> contactPoints, String more) {
        return configured(root, name, httpPort, """
                server { enabled = true }
                journal { contact_points = %s }
                %s
                """.formatted(quoted(contactPoints), more));
    }

    public static Agent client(Path root, String name, List<String> servers, String more) {
        return configured(root, name, Ports.free(4), """
                client {
                  enabled = true
                  servers = %s
                  network_interface = "lo"
                  cpu_total_compute = 8000
                  memory_total_mb = 8192
                  disk_total_mb = 100000
                  gc_disk_usage_threshold = 100
                  options = { "driver.allowlist" = "raw_exec" }
                }
                plugin "raw_exec" { config { enabled = true } }
                %s
                """.formatted(quoted(servers), more));
    }

    private static String quoted(List<String> texts) {
        return texts.stream().collect(Collectors.joining("\", \"", "[\"", "\"]"));
    }

    public Http http() {
        return new Http("http://127.0.0.1:" + httpPort);
    }

    public String rpcAddress() {
        return "127.0.0.1:" + (httpPort + 1);
    }

    public Agent start() {
        program.start();
        return this;
    }

    /** Waits until a write through this agent is acknowledged. */
    public void awaitWrites() {
        Patiently.until(
                "a write through " + name,
                () -> http().call("PUT", "/v1/jobs", Jobs.errand("probe-" + UUID.randomUUID()), Duration.ofSeconds(5))
                        .succeeded());
    }

    /** The one among these that every living one names as the leader. */
    public static Agent leaderOf(List<Agent> servers) {
        return Patiently.until("agreement on the leader", () -> {
            List<Agent> alive =
                    servers.stream().filter(server -> server.program.isAlive()).toList();
            List<String> named = alive.stream()
                    .map(server -> server.http().get("/v1/status/leader").asText())
                    .distinct()
                    .toList();
            return alive.stream()
                    .filter(server -> named.size() == 1 && named.get(0).endsWith(":" + (server.httpPort + 1)))
                    .findFirst()
                    .orElse(null);
        });
    }

    @Override
    public void close() {
        program.close();
    }
}
