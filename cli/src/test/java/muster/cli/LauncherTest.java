package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/muster} in a small checkout whose Maven and Java only say how they were called. */
class LauncherTest {
    @TempDir
    Path scratch;

    private Path checkout;
    private Path source;
    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void layOutCheckout() throws IOException {
        checkout = Files.createDirectory(scratch.resolve("a checkout")).toRealPath();
        script(checkout.resolve("bin/muster"), Files.readString(Path.of("../bin/muster")));
        source = write(checkout.resolve("cli/src/main/Main.java"), "first");
        write(checkout.resolve("cli/pom.xml"), "");
        script(scratch.resolve("mvn"), """
                #!/bin/sh
                grep -q broken cli/src/main/Main.java && { echo 'does not compile'; exit 1; }
                mkdir -p cli/target/lib persistence/cassandra/target/lib
                cp cli/src/main/Main.java cli/target/lib/muster.jar
                """);
        script(scratch.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
        Files.createSymbolicLink(scratch.resolve("link"), Path.of("a checkout/bin/muster"));
        environment.put("MUSTER_MVN", scratch.resolve("mvn").toString());
        environment.put("JAVA_HOME", scratch.resolve("jdk").toString());
    }

    @Test
    void buildsOnceAndPassesArgumentsOnUntouched() throws Exception {
        assertThat(run("job", "two words", "*")).contains("building").endsWith("[muster.cli.Main][job][two words][*]");
        assertThat(run("version")).doesNotContain("building");
    }

    @Test
    void aChangedSourceIsBuiltBesideTheBuildInUse() throws Exception {
        run("version");
        Path first = checkout.resolve(".build/current").toRealPath();

        edit("second");

        assertThat(run("version")).contains("building").doesNotContain(first.toString());
        assertThat(checkout.resolve(".build/current/lib/muster.jar")).hasContent("second");
        assertThat(first.resolve("lib/muster.jar")).hasContent("first");
    }

    @Test
    void aFailedBuildIsShownAndNothingOlderRunsInstead() throws Exception {
        run("version");

        edit("broken");

        assertThat(run("version"))
                .contains("does not compile", "the build failed")
                .doesNotContain("muster.cli.Main");
    }

    @Test
    void anOperatorsCollectorReplacesOurs() throws Exception {
        environment.put("MUSTER_JAVA_OPTS", "-XX:+UseG1GC -Xmx8g");

        assertThat(run("agent")).contains("[-XX:+UseG1GC][-Xmx8g]").doesNotContain("UseSerialGC");
    }

    @Test
    void aServerWithTlsGetsTheCompilerThatEncryptsQuickly() throws Exception {
        Path folder = write(scratch.resolve("etc folder/server.hcl"), "server {\r\n enabled = true\r\n}\r\n")
                .getParent();
        write(folder.resolve("tls.json"), "{\"tls\": {\"http\": true}}");
        Path client = write(scratch.resolve("client.hcl"), "# server {\nclient { server_join {} }\ntls {}\n");

        assertThat(run("agent", "-config", folder.toString()))
                .contains("muster.cli.Main")
                .doesNotContain("TieredStopAtLevel");
        assertThat(run("agent", "-config=" + client)).contains("[-XX:TieredStopAtLevel=1]");
    }

    private void edit(String text) throws IOException {
        write(source, text);
        Files.setLastModifiedTime(
                checkout.resolve(".build/current/stamp"),
                FileTime.from(Instant.now().minusSeconds(60)));
    }

    private String run(String... words) throws IOException, InterruptedException {
        ProcessBuilder launcher = new ProcessBuilder(
                        Stream.concat(Stream.of(scratch.resolve("link").toString()), Stream.of(words))
                                .toList())
                .redirectErrorStream(true);
        launcher.environment().putAll(environment);
        Process process = launcher.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }

    private static void script(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(write(file, text), PosixFilePermissions.fromString("rwx------"));
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
