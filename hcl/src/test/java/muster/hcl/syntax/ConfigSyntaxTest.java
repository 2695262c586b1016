package muster.hcl.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.hcl.Samples;
import muster.hcl.eval.Scope;
import muster.hcl.source.Source;
import muster.hcl.value.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSyntaxTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "plugin \"exec\" { config { on = true } }",
                "plugin exec config { on = true }",
                "\"plugin\" { \"exec\" { \"config\" = { \"on\" = true, }, } }",
                "plugin = { exec = { config { on = true } } }",
                "plugin \"exec\"\n{\n  config = [{ on = true }]\n}",
                "{\"plugin\": {\"exec\": {\"config\": {\"on\": true, \"//\": \"a comment\"}}}}",
                "// Edited\n {\"plugin\": [{\"exec\": [{\"config\": [{\"on\": true},]}]}]} // by hand"
            })
    void everyWayToWriteABlockReadsAlike(String text) {
        List<Block> plugins = BlockForms.blocks(parse(text), "plugin", 1);

        assertThat(plugins).extracting(Block::labels).containsExactly(List.of("exec"));
        assertThat(BlockForms.blocks(plugins.get(0).body(), "config", 0))
                .extracting(config -> Samples.outline(config.body(), Scope.constants()))
                .containsExactly("on=true");
    }

    @Test
    void blocksKeepTheOrderOfTheFileWhateverTheirForm() {
        assertThat(BlockForms.blocks(parse("v a {} v = { b = {} } v c {} v = null"), "v", 1))
                .flatExtracting(Block::labels)
                .containsExactly("a", "b", "c");
    }

    @Test
    void valuesAreConstants() {
        String text = """
                driver.raw_exec.enable = "1", mode = 0640 mask = 0x1F ratio = -1.5
                address = "${lookup("a")} {{ GetPrivateIP }} \\x41"
                text = <<-EOT
                    ${kept}
                      deeper
                    EOT
                """;
        assertThat(Samples.outline(parse(text), Scope.constants()))
                .isEqualTo("driver.raw_exec.enable=1 mode=416 mask=31 ratio=-1.5"
                        + " address=${lookup(\"a\")} {{ GetPrivateIP }} A text=${kept}\n  deeper\n");
    }

    @Test
    void theLastOfARepeatedSettingWins() {
        Expression port =
                parse("port = 1\nport = 2").attribute("port").orElseThrow().expression();
        assertThat(Scope.constants().evaluate(port)).isEqualTo(Value.of(2));
    }

    @Test
    void jsonHasPositions() {
        Attribute port =
                parse("{\n  \"a\": 1,\n  \"port\": \"x\"\n}").attribute("port").orElseThrow();

        assertThat(port.range()).hasToString("agent:3:3");
        assertThat(Samples.mistake(() -> Scope.constants().evaluate(port.expression(), Value::asInt))
                        .summary())
                .isEqualTo("agent:3:11: Expected a number, but found the string \"x\".");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            level = INFO             | 1:9  | double quotes
            bind = 0.0.0.0           | 1:8  | double quotes
            level: "INFO"            | 1:1  | name = value
            server { enabled = true  | 1:8  | never closed
            {"a": 1 "b": 2}          | 1:9  | comma
            {a: 1}                   | 1:2  | read as JSON
            {"a": tru}               | 1:7  | JSON value
            plugin { on = true }     | 1:1  | lacks a name
            plugin = 3               | 1:10 | Expected a block
            """)
    void aMistakeIsLocated(String text, String place, String cause) {
        assertThat(Samples.mistake(() -> BlockForms.blocks(parse(text), "plugin", 1))
                        .summary())
                .startsWith("agent:" + place + ":")
                .contains(cause);
    }

    private static Body parse(String text) {
        return Hcl.parseConfig(Source.of("agent", text));
    }
}
