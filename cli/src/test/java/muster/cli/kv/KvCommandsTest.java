package muster.cli.kv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import muster.cli.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KvCommandsTest {
    @RegisterExtension
    final Stage stage = new Stage();

    @ParameterizedTest
    @ValueSource(strings = {"a", "a b/é?#%2F+", "a//b/../c/"})
    void anyKeyAndValueStayAsTyped(String key) {
        stage.output("kv", "put", "/" + key, "--two words");

        assertThat(stage.output("kv", "get", key)).isEqualTo("--two words\n");
        assertThat(stage.output("kv", "get", "-recurse")).isEqualTo(key + ":--two words\n");
    }

    @Test
    void aTreeIsListedExportedAndBroughtBackFromThePast() {
        stage.output("kv", "put", "-flags", "18446744073709551615", "-base64", "app/db/blob", "/wA=");
        stage.output("kv", "put", "app/empty");
        String before = stage.index();
        assertThat(stage.output("kv", "get", "-keys", "app/")).isEqualTo("app/db/\napp/empty\n");
        stage.output("kv", "delete", "-recurse", "app/");
        assertThat(stage.output("kv", "export")).isEqualTo("[]\n");
        assertThat(stage.run("kv", "get", "app/empty").code()).isEqualTo(1);

        stage.withInput(stage.output("kv", "export", "-at", before, "app/"))
                .output("kv", "import", "-prefix", "old", "-");

        assertThat(stage.output("kv", "get", "-detailed", "-base64", "old/app/db/blob"))
                .contains("18446744073709551615", "/wA=");
        assertThat(stage.output("kv", "get", "old/app/empty")).isEqualTo("\n");
    }

    @Test
    void aCheckedWriteFailsOnceTheKeyHasChanged() {
        stage.output("kv", "put", "-cas", "-modify-index", "0", "a", "1");
        String index = stage.output("kv", "get", "-t", "{{.ModifyIndex}}", "a").strip();

        assertThat(stage.run("kv", "put", "-cas", "-modify-index", "0", "a", "2")
                        .code())
                .isEqualTo(1);
        stage.output("kv", "put", "-cas", "-modify-index", index, "a", "3");
        assertThat(stage.run("kv", "delete", "-cas", "-modify-index", index, "a")
                        .code())
                .isEqualTo(1);
        assertThat(stage.output("kv", "get", "a")).isEqualTo("3\n");
    }

    @Test
    void badInputWritesNothing() {
        stage.output("kv", "put", "a", "1");
        String before = stage.index();

        assertThat(stage.run("kv", "import", "[{\"key\": \"b\"}, {\"key\": \"c\", \"value\": \"!\"}]")
                        .err())
                .contains("\"c\" is not Base64");
        assertThat(stage.run("kv", "delete", "-recurse", "").err()).contains("prefix is empty");
        assertThat(stage.run("kv", "put", "-cas", "a", "2").err()).contains("-modify-index");
        assertThat(stage.run("kv", "put", "-acquire", "a", "2").err()).contains("-session");
        assertThat(stage.run("kv", "put", "a", "@no-such-file").err()).contains("no-such-file");
        assertThat(stage.index()).isEqualTo(before);
    }

    @Test
    void aWatchHandsEachResultToACommand(@TempDir Path folder) throws IOException {
        stage.output("kv", "put", "a", "1");
        Path seen = folder.resolve("seen");

        stage.output(
                "watch",
                "-type",
                "key",
                "-key",
                "a",
                "-count",
                "1",
                "echo",
                "--index=$CONSUL_INDEX",
                "|",
                "cat",
                "-",
                "/dev/null",
                ">",
                seen.toString());
        assertThat(seen).hasContent("--index=" + stage.index());
        stage.output("watch", "-count=1", "-type=key", "-key=a", "cat > " + seen);
        assertThat(Files.readString(seen)).startsWith("{").contains("\"Value\":\"MQ==\"");

        assertThat(stage.output("watch", "-type", "key", "-key", "absent")).isEqualTo("null\n");
        assertThat(stage.run("watch", "-type", "key", "-key", "a", "-tag", "b").err())
                .contains("-tag does not go with");
        stage.output("watch", "put", "-type", "keyprefix", "-prefix", "app/", "settings");
        assertThat(stage.output("watch", "list")).containsPattern("settings +keyprefix +app/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void anExportOfManyMegabytesIsImportedHoweverItWasSaved(String encoding, @TempDir Path folder) throws IOException {
        String entry = "{\"key\": \"big\", \"value\": \"" + "AAAA".repeat(170_000) + "\"}";
        String export = "\uFEFF[" + String.join(",\r\n", Collections.nCopies(8, entry)) + "]";
        Path file = Files.writeString(folder.resolve("export.json"), export, Charset.forName(encoding));

        assertThat(stage.output("kv", "import", "@" + file)).hasLineCount(8);
        assertThat(stage.output("kv", "get", "big")).hasSize(510_001);
    }
}
