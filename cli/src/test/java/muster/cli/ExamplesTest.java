package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import muster.hcl.acl.PolicyFile;
import muster.hcl.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in conf/ are valid and draw no warning. */
class ExamplesTest {
    private static final Path CONF = Path.of("../conf");

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    @TempDir
    Path folder;

    private static List<Path> filesIn(String name) throws IOException {
        try (Stream<Path> files = Files.list(CONF.resolve(name))) {
            return files.sorted().toList();
        }
    }

    static List<Path> jobs() throws IOException {
        return filesIn("jobs");
    }

    private String quietly(String... words) {
        FakeAgent.Ran ran = shell.run(words);
        assertThat(ran.err()).isEmpty();
        assertThat(ran.code()).isZero();
        return ran.out();
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void aJobIsValidWithNoAgent(Path job) {
        shell.stop();

        assertThat(shell.run("job", "validate", job.toString()))
                .isEqualTo(new FakeAgent.Ran(
                        0,
                        "Job validation successful\n",
                        "Warning: no agent answered, so the job was checked only here\n"));
    }

    @Test
    void eachPolicyGrantsSomething() throws IOException {
        assertThat(filesIn("policies"))
                .isNotEmpty()
                .allSatisfy(
                        file -> assertThat(PolicyFile.read(Source.read(file))).isNotEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-config", "-consul-config"})
    void theWatchIsValidAsMustersFileAndAsConsuls(String flag) {
        assertThat(quietly("agent", "-dev", "-validate", flag, CONF + "/watch.hcl"))
                .contains("127.0.0.1:8500", "is valid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.hcl", "client.hcl", "dev.hcl"})
    void anAgentForOneMachineIsValid(String name) {
        assertThat(quietly("agent", "-validate", "-config=" + CONF.resolve(name), "-data-dir=" + folder))
                .contains("is valid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.hcl", "client.hcl"})
    void anAgentForProductionIsValidWithTheCertificatesThatMusterMakes(String role) throws IOException {
        for (String name : List.of("tls", "journal")) {
            String place = "-dir=" + Files.createDirectory(folder.resolve(name));
            quietly("tls", "ca", "create", place);
            quietly("tls", "cert", "create", "-server", place);
            quietly("tls", "cert", "create", "-client", place);
        }
        for (String name : List.of("common.hcl", role)) {
            String text = Files.readString(CONF.resolve("production").resolve(name));
            Files.writeString(folder.resolve(name), text.replace("/etc/muster.d", folder.toString()));
        }
        Files.writeString(folder.resolve("password.hcl"), "journal { password = \"secret\" }");

        // The machine that runs this may have no private address.
        assertThat(quietly("agent", "-validate", "-config=" + folder, "-bind=127.0.0.1"))
                .contains("is valid");
    }
}
