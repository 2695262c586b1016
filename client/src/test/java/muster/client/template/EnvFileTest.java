package muster.client.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {

    @Test
    void valuesAreBareOrQuoted() throws IOException {
        String file = """
                # a comment

                \tA = two words  # and a comment
                export B="a\\n\\u00e9 #"'\\n'
                C=
                D=x=y
                """;
        Map<String, String> expected = Map.of("A", "two words", "B", "a\né #\\n", "C", "", "D", "x=y");

        assertThat(EnvFile.parse(file)).isEqualTo(expected);
        assertThat(EnvFile.parse("\uFEFF" + file.replace("\n", "\r\n"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "A B=hunter2", "A=\"hunter2", "A=\"\\hunter2\"", "A=\"hunter2\\u0000\""})
    void aBadLineIsNamedAndNotQuoted(String line) {
        assertThatThrownBy(() -> EnvFile.parse("OK=1\n" + line))
                .hasMessageStartingWith("line 2")
                .hasMessageNotContaining("hunter2");
    }
}
