package muster.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One {@code muster} command line, which can be run, signalled and run again. */
public final class Program implements AutoCloseable {
    private final List<String> command;
    private final Path log;
    private final Map<String, String> environment = new TreeMap<>();
    private Process process;

    public Program(Path log, String... arguments) {
        this(log, List.of(Installed.LAUNCHER.toString()), arguments);
    }

    /** With another installation's launcher, and whatever is to run that. */
    public Program(Path log, List<String> launcher, String... arguments) {
        this.log = log;
        command = Stream.concat(launcher.stream(), Stream.of(arguments)).toList();
    }

    /** Runs a command to its end, expects the exit code, and returns what it printed. */
    public static String run(int exitCode, String... arguments) {
        try (Program program = new Program(Installed.scratch("command").resolve("log"), arguments).start()) {
            assertThat(program.awaitExit()).as(program::output).isEqualTo(exitCode);
            return program.output();
        }
    }

    public Program with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    public Program start() {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // A test must never find the container engine of the machine that runs it.
        builder.environment()
                .put("DOCKER_HOST", "unix://" + log.toAbsolutePath().resolveSibling("no-engine.sock"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    public String output() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitOutput(String text, int times) {
        Patiently.until("\"%s\" in %s".formatted(text, log), () -> {
            boolean ended = !isAlive();
            return output().split(Pattern.quote(text), -1).length > times || ended;
        });
        assertThat(output()).contains(text);
    }

    public void signal(String name) {
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(pid()))
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int awaitExit() {
        Patiently.until("the end of " + command, () -> !isAlive());
        return process.exitValue();
    }

    /** As {@code kill -9} does. */
    public void kill() {
        if (isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Kills it with everything that it started. */
    @Override
    public void close() {
        List<ProcessHandle> descendants = isAlive() ? descendants() : List.of();
        kill();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
