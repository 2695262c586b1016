package muster.cli.config;

import static muster.cli.config.Configs.read;
import static muster.cli.config.Configs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import muster.hcl.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigReaderTest {
    private static final String HCL = """
            datacenter = "east"
            ports { http = 5646 }
            client {
              servers = ["a:1", "[::1]:2"]
              meta { rack = 7 }
              options = { "driver.allowlist" = "raw_exec" }
            }
            plugin "raw_exec" {
              config { enabled = true }
            }
            """;

    @Test
    void laterFilesReplaceValuesAppendListsAndMergeMaps() {
        Configuration merged = values(HCL, """
                datacenter = "west"
                client {
                  servers = ["a:1", "b"]
                  meta { zone = "z" }
                }
                """, "datacenter = \"\"");

        assertThat(merged.get(Keys.DATACENTER)).isEqualTo("west");
        assertThat(merged.get(Keys.HTTP.port())).isEqualTo(5646);
        assertThat(merged.get(Keys.SERVERS)).extracting(Endpoint::toString).containsExactly("a:1", "[::1]:2", "b");
        assertThat(merged.get(Keys.META)).isEqualTo(Map.of("rack", "7", "zone", "z"));
    }

    @Test
    void jsonAndWindowsFilesReadLikeCleanHcl() {
        String json = """
                {"datacenter": "east", "ports": {"http": 5646},
                 "client": [{"servers": ["a:1", "[::1]:2"], "meta": {"rack": "7"}, "options": {"driver.allowlist": "raw_exec"}}],
                 "plugin": {"raw_exec": {"config": {"enabled": true}}}}""";
        String windows = "\uFEFF" + HCL.replace("\n", "\r\n").replace("  ", "\t");

        assertThat(values(HCL).get(Keys.RAW_EXEC)).isTrue();
        assertThat(values(json).differencesFrom(values(HCL))).isEmpty();
        assertThat(values(windows).differencesFrom(values(HCL))).isEmpty();
    }

    @Test
    void everyUnknownKeyIsNamedWithItsLineAndTheNearestKnownOne() {
        assertThatThrownBy(
                        () -> read("\ndata_dri = \"x\"", "server {\n  heartbeat_grase = \"1s\"\n}\nnode_class = \"a\""))
                .hasMessageContainingAll(
                        "file1:2:1: Unknown key \"data_dri\". Did you mean \"data_dir\"?",
                        "file2:2:3: Unknown key \"server.heartbeat_grase\". Did you mean \"heartbeat_grace\"?",
                        "It belongs elsewhere: client.node_class.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ports { http = 70000 }                               | from 1 to 65535
            server { heartbeat_grace = 10 }                      | such as "30s"
            server { heartbeat_grace = "-1s" }                   | above zero
            log_level = "loud"                                   | DEBUG, INFO
            client { servers = "a" }                             | a list
            client { servers = ["provider=aws tag_key=a"] }      | an address such as
            client { reserved { reserved_ports = "9-1" } }       | 8500-8600
            bind_addr = "127.0.0.1:80"                           | without a port
            bind_addr = "{{ GetAllInterfaces }}"                 | template is not supported
            journal { keyspace = "a;drop" }                      | journal.keyspace
            name { a = 1 }                                       | is not a block
            server = true                                        | Expected a block
            """)
    void aBadValueIsExplained(String text, String explanation) {
        assertThatThrownBy(() -> read(text)).hasMessageContainingAll("file1:1:", explanation);
    }

    @Test
    void aProtectionThatMusterLacksIsRefusedEvenIfALaterFileIsSilent() {
        String text = "plugin \"docker\" {\n config {\n tls { ca = \"ca.pem\" }\n }\n}";

        assertThatThrownBy(() -> read(text, "")).hasMessageContaining("Refusing");
    }

    @Test
    void aKeyWithoutEffectDrawsOneWarningAndANeedlessOneNone() {
        String text = """
                vault { enabled = true }
                plugin "qemu" { config { anything = 1 } }
                acl { enabled = false }
                server { server_join { retry_join = ["a"] } }
                """;

        assertThat(read(text, text).warnings())
                .containsExactly(
                        "file1:2:1: \"plugin.qemu\" has no effect: Muster has no such driver",
                        "file1:1:1: \"vault\" has no effect: Muster does not support it");
    }

    @Test
    void daysAndSizesAreUnderstood() {
        Configuration read = values("journal { retention = \"1d12h\" }\nserver { job_max_source_size = \"2KiB\" }");

        assertThat(read.get(Keys.RETENTION)).isEqualTo(Duration.ofHours(36));
        assertThat(read.get(Keys.MAX_SOURCE_SIZE)).isEqualTo(2048);
    }

    @Test
    void aFolderGivesItsVisibleFilesByName(@TempDir Path folder) throws IOException {
        for (String name : List.of("20.json", "10.hcl", ".#10.hcl", "notes.txt", "30.hcl~")) {
            Files.writeString(folder.resolve(name), name);
        }

        assertThat(ConfigFiles.read(List.of(folder), warning -> {}))
                .extracting(Source::text)
                .containsExactly("10.hcl", "20.json");
    }

    @Test
    void aCommentEndsAtABareCarriageReturn(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("old-mac.hcl"), "# Locked down\racl { enabled = true }\r");

        assertThat(ConfigReader.read(Configuration.EMPTY, ConfigFiles.read(List.of(file), warning -> {}))
                        .configuration()
                        .get(Keys.ACL))
                .isTrue();
    }

    @Test
    void theManualListsEveryKeyAndNoOther() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));

        assertThat(Keys.byPath().keySet()).allSatisfy(path -> assertThat(manual).contains("`" + path + "`"));
        String tables = manual.substring(manual.indexOf("## Keys"), manual.indexOf("## Signals"));
        assertThat(tables.lines()
                        .filter(line -> line.startsWith("| `"))
                        .flatMap(row -> Pattern.compile("`([^`]+)`")
                                .matcher(row.split("\\|", -1)[1])
                                .results())
                        .map(key -> key.group(1)))
                .isSubsetOf(Keys.byPath().keySet());
    }
}
