package muster.cli.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.config.Listener;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Installation;
import muster.persistence.IoFailures;
import muster.persistence.embedded.JournalNode;

/**
 * One agent of a local cluster. It takes {@code port} for HTTP and, as a server, the two after it. The fifth and sixth after it are for Consul's API and DNS.
 *
 * @param role the blocks that make it a server or a client
 */
record LocalAgent(String name, Path home, int port, String role) {
    static LocalAgent server(int number, Path root, int port, JournalNode journal) {
        return named("server-" + number, root, port, """
                server {
                  enabled = true
                }

                journal {
                  contact_points = ["%s"]
                }
                """.formatted(journal.hostAndPort()));
    }

    static LocalAgent client(int number, Path root, int port, List<LocalAgent> servers) {
        String addresses = servers.stream()
                .map(server -> "\"127.0.0.1:" + (server.port + 1) + "\"")
                .collect(Collectors.joining(", "));
        // The clients share one machine, so each hands out ports from a range of its own.
        int firstDynamicPort = 20_000 + 500 * (number - 1);
        return named("client-" + number, root, port, """
                client {
                  enabled            = true
                  servers            = [%s]
                  network_interface  = "%s"
                  min_dynamic_port   = %s
                  max_dynamic_port   = %s
                  stop_tasks_on_exit = true
                }

                plugin "raw_exec" {
                  config {
                    enabled = true
                  }
                }
                """.formatted(
                        addresses, Listener.LOOPBACK_INTERFACE, firstDynamicPort, firstDynamicPort + 499));
    }

    private static LocalAgent named(String name, Path root, int port, String role) {
        return new LocalAgent(name, root.resolve(name), port, role);
    }

    String address() {
        return "http://127.0.0.1:" + port;
    }

    String consulAddress() {
        return "127.0.0.1:" + (port + 5);
    }

    String dnsAddress() {
        return "127.0.0.1:" + (port + 6);
    }

    Path logFile() {
        return home.resolve("agent.log");
    }

    String configuration() {
        return """
                name = "%s"

                ports {
                  http = %s
                  rpc  = %s
                  serf = %s
                  consul = %s
                  dns  = %s
                }

                %s""".formatted(name, port, port + 1, port + 2, port + 5, port + 6, role);
    }

    /** What starts it by hand. */
    List<String> command() {
        return List.of(
                Installation.launcher().toString(),
                "agent",
                "-config=" + home.resolve("agent.hcl"),
                "-data-dir=" + home);
    }

    Process start() {
        try {
            Files.createDirectories(home);
            Files.writeString(home.resolve("agent.hcl"), configuration());
            List<String> command = new ArrayList<>(command());
            command.add("-exit-with-parent");
            return new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                    .start();
        } catch (IOException e) {
            throw new CommandFailure("cannot start %s: %s".formatted(name, IoFailures.reason(e)), e);
        }
    }

    String lastLogLine() {
        try (Stream<String> lines = Files.lines(logFile())) {
            return lines.reduce((earlier, later) -> later).orElse("it logged nothing");
        } catch (IOException | UncheckedIOException e) {
            return "its log is unreadable";
        }
    }
}
