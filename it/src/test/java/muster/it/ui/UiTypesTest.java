package muster.it.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.impl.driver.Driver;
import java.io.IOException;
import java.net.JarURLConnection;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the web UI's modules with TypeScript, on the Node.js in Playwright's jar, so that nothing has to be installed. */
class UiTypesTest {
    private static final Path TYPES = Path.of("target/types");

    @BeforeAll
    static void unpack() throws Exception {
        unpack("typescript", "(package.json|lib/(_?tsc.js|lib.*\\.d\\.ts))");
        unpack("preact", "(hooks/)?src/.*\\.d\\.ts");
    }

    private static void unpack(String library, String wanted) throws Exception {
        String folder = "/META-INF/resources/webjars/" + library;
        JarURLConnection inJar =
                (JarURLConnection) UiTypesTest.class.getResource(folder).openConnection();
        try (FileSystem jar =
                        FileSystems.newFileSystem(Path.of(inJar.getJarFileURL().toURI()));
                Stream<Path> versions = Files.list(jar.getPath(folder))) {
            Path root = versions.findFirst().orElseThrow();
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(
                                each -> root.relativize(each).toString().matches(wanted))
                        .toList()) {
                    Path copy =
                            TYPES.resolve(library).resolve(root.relativize(file).toString());
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    /** One run checks the modules together with a planted mistake, which shows that the check bites. */
    @Test
    void theOnlyTypeErrorIsThePlantedOne() throws IOException, InterruptedException {
        Files.writeString(
                TYPES.resolve("planted.js"), "/** @param {Api.Job} job */\nexport const name = (job) => job.Nmae;\n");
        Path project = Files.writeString(
                TYPES.resolve("tsconfig.json"),
                "{\"extends\": \"../../../http/tsconfig.json\", \"files\": [\"planted.js\"]}");
        String node = Driver.ensureDriverInstalled(Chromium.WITHOUT_DOWNLOADS, false)
                .createProcessBuilder()
                .command()
                .get(0);

        Process compiler = new ProcessBuilder(
                        node,
                        TYPES.resolve("typescript/lib/tsc.js").toString(),
                        "-p",
                        project.toString(),
                        "--listFiles")
                .redirectErrorStream(true)
                .start();
        List<String> output = compiler.inputReader().lines().toList();
        compiler.waitFor();

        assertThat(output).anyMatch(line -> line.endsWith("ui/pages/overview.js"));
        assertThat(output)
                .filteredOn(line -> !line.startsWith("/"))
                .singleElement()
                .asString()
                .contains("planted.js", "'Nmae'");
    }
}
