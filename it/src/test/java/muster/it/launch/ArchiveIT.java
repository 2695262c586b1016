package muster.it.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.it.support.Installed;
import muster.it.support.Ports;
import muster.it.support.Program;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive that {@code mvn package} makes, as someone who has downloaded it uses it. */
class ArchiveIT {
    private static final String NAME = "muster-" + System.getProperty("muster.version");
    private static final int NOBODY = 65534;
    private static final List<String> REDISTRIBUTABLE =
            List.of("Apache-2.0", "MIT", "MIT-0", "0BSD", "BSD-2-Clause", "BSD-3-Clause", "ISC", "EPL-1.0", "EPL-2.0");

    /** Not under {@code target}, which another user may be unable to reach. */
    @TempDir
    static Path root;

    private static Path installed;
    private static Path logs;

    @BeforeAll
    static void unpack() throws IOException {
        assumeTrue(System.getProperty("quick") == null, "-Dquick makes no archive");
        logs = Installed.scratch("archive");
        Path programs = Files.createDirectory(root.resolve("my programs"));
        installed = programs.resolve(NAME);
        run(
                List.of("tar"),
                "-xzpf",
                Installed.CHECKOUT.resolve("cli/target/" + NAME + ".tar.gz").toString(),
                "-C",
                programs.toString());
        run(List.of("chmod"), "a+rx", root.toString(), programs.toString());
        run(List.of("chmod"), "-R", "a-w", installed.toString());
    }

    @AfterAll
    static void allowRemoval() throws IOException {
        if (installed != null) {
            run(List.of("chmod"), "-R", "u+w", installed.toString());
        }
    }

    @Test
    void oneFolderHoldsTheProgramItsManualAndItsLicences() {
        assertThat(installed.getParent().toFile().list()).containsExactly(NAME);
        assertThat(installed.toFile().list())
                .containsExactlyInAnyOrder(
                        "bin", "lib", "conf", "docs", "README.md", "LICENSE", "NOTICE", "THIRD-PARTY.md");
        assertThat(installed.resolve("NOTICE")).content().contains("not affiliated");
    }

    @Test
    void theNoticesListEveryBundledJarAndNoOther() throws IOException {
        List<String[]> rows = Files.readAllLines(installed.resolve("THIRD-PARTY.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\s*\\|\\s*", -1))
                .toList();
        Path lib = installed.resolve("lib");
        try (Stream<Path> files = Files.walk(lib)) {
            List<String> bundled = files.filter(Files::isRegularFile)
                    .filter(jar -> !jar.getFileName().toString().startsWith("muster-"))
                    .map(jar -> "`" + lib.relativize(jar) + "`")
                    .toList();

            assertThat(rows)
                    .extracting(row -> row[1])
                    .as("THIRD-PARTY.md, where a jar's licence is the one that its POM names")
                    .containsExactlyInAnyOrderElementsOf(bundled);
        }
        assertThat(rows).extracting(row -> row[3]).isSubsetOf(REDISTRIBUTABLE);
    }

    @Test
    void anOrdinaryUserRunsTheExampleThroughALinkToAReadOnlyFolderWithSpaces() throws IOException {
        Path home = Files.createDirectory(root.resolve("a home"));
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path link = Files.createSymbolicLink(home.resolve("muster"), home.relativize(installed.resolve("bin/muster")));
        List<String> muster = asOrdinaryUser(home, link);
        int http = Ports.free(4);
        Path ports = Files.writeString(
                home.resolve("ports.hcl"),
                "ports { http = %d, rpc = %d, consul = %d, serf = %d }".formatted(http, http + 1, http + 2, http + 3));
        Files.setPosixFilePermissions(ports, PosixFilePermissions.fromString("rw-r--r--"));
        String address = "-address=http://127.0.0.1:" + http;

        try (Program agent = new Program(logs.resolve("agent"), muster, "agent", "-dev", "-config=" + ports)) {
            agent.start().awaitOutput("==> Ready at http://127.0.0.1:" + http, 1);
            assertThat(Files.getAttribute(Path.of("/proc/" + agent.pid()), "unix:uid"))
                    .isNotEqualTo(0);

            run(
                    muster,
                    "job",
                    "run",
                    address,
                    installed.resolve("conf/jobs/hello.nomad.hcl").toString());
            assertThat(run(muster, "alloc", "logs", address, "-job", "hello")).contains("Hello from hello.greeters");

            agent.signal("TERM");
            assertThat(agent.awaitExit()).isZero();
        }
    }

    private static List<String> asOrdinaryUser(Path home, Path launcher) throws IOException {
        List<String> command = new ArrayList<>();
        if (Files.getAttribute(home, "unix:uid").equals(0)) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.addAll(List.of("env", "--chdir=" + home, "HOME=" + home, launcher.toString()));
        return command;
    }

    private static String run(List<String> command, String... arguments) throws IOException {
        try (Program program = new Program(Files.createTempFile(logs, "command", ""), command, arguments).start()) {
            assertThat(program.awaitExit()).as(program::output).isZero();
            return program.output();
        }
    }
}
