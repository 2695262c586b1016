package muster.cli.job;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.persistence.IoFailures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write a small job file to start from.",
        footer = {"", "Examples:", "  muster job init", "  muster job init -short web.nomad.hcl"})
final class JobInitCommand implements Action {
    private static final String EXAMPLE = """
            # Try it with: muster job run FILE
            job "example" {
              # A service is kept running. A batch job runs to its end, and a system job runs on every node.
              type = "service"

              # The tasks of a group run together on one node.
              group "app" {
                count = 1

                # A new version replaces one allocation at a time, and is taken back if it stays unhealthy.
                update {
                  max_parallel     = 1
                  min_healthy_time = "2s"
                  auto_revert      = true
                }

                task "main" {
                  # raw_exec runs a program with no isolation. Outside 'agent -dev', a client must enable it.
                  driver = "raw_exec"

                  config {
                    command = "/bin/sh"
                    args    = ["-c", "while true; do date; sleep 5; done"]
                  }

                  # In MHz and MiB.
                  resources {
                    cpu    = 50
                    memory = 32
                  }
                }
              }
            }
            """;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: example.nomad.hcl. It must not exist yet.")
    Path file = Path.of("example.nomad.hcl");

    @Option(names = "-short", description = "Leave out the comments.")
    boolean brief;

    @Override
    public int run(Terminal terminal) {
        try {
            Files.writeString(
                    file, brief ? EXAMPLE.replaceAll("(?m)^ *#.*\n", "") : EXAMPLE, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new CommandFailure(file + " exists already", e);
        } catch (IOException e) {
            throw new CommandFailure("cannot write %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
        terminal.out().println("Example job file written to " + file);
        return 0;
    }
}
