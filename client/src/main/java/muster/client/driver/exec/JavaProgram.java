package muster.client.driver.exec;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.cgroup.Cgroup;
import muster.client.os.Program;
import muster.client.os.SystemFiles;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.ConfigSchema;
import muster.protocol.spec.driver.DriverSchemas;

/** The workload of the {@code java} driver: a jar or a class, on the Java of the agent's {@code PATH} or else its own. */
public final class JavaProgram implements ExecDriver.Workload {
    private static final Pattern VERSION = Pattern.compile("(?:JAVA_VERSION=|version )\"([^\"]+)\"");

    @Override
    public String driver() {
        return "java";
    }

    @Override
    public ConfigSchema schema() {
        return DriverSchemas.JAVA;
    }

    private static Path launcher() throws IOException {
        return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Path.of(folder, "java"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(Path.of(System.getProperty("java.home"), "bin", "java"))
                .toRealPath();
    }

    private static Path home() throws IOException {
        return launcher().resolve("../..").normalize();
    }

    /** Java is started to ask for its version only if it has no {@code release} file. */
    @Override
    public Map<String, String> probe() throws IOException {
        String release = SystemFiles.read(home().resolve("release").toString()).orElse(null);
        if (release == null) {
            ProcessBuilder asking = new ProcessBuilder(launcher().toString(), "-version").redirectErrorStream(true);
            release = Program.run(asking, new byte[0], Duration.ofSeconds(30)).text();
        }
        Matcher version = VERSION.matcher(release);
        if (!version.find()) {
            throw new IOException("cannot tell the version of " + launcher());
        }
        return Map.of("driver.java.version", version.group(1));
    }

    @Override
    public List<Path> needs() throws IOException {
        return Files.isDirectory(home().resolve("lib")) && home().getNameCount() > 1 ? List.of(home()) : List.of();
    }

    @Override
    public List<String> command(ConfigBlock config, Cgroup.Limits limits) throws IOException {
        // The JVM cannot see its cgroup from the chroot, and would size its heap by the whole machine.
        List<String> command = new ArrayList<>(List.of(launcher().toString(), "-XX:MaxRAM=" + limits.memoryBytes()));
        command.addAll(config.texts("jvm_options"));
        if (!config.text("class_path").isEmpty()) {
            command.addAll(List.of("-cp", config.text("class_path")));
        }
        if (!config.text("jar_path").isEmpty()) {
            command.addAll(List.of("-jar", config.text("jar_path")));
        }
        if (!config.text("class").isEmpty()) {
            command.add(config.text("class"));
        }
        command.addAll(config.texts("args"));
        return command;
    }
}
