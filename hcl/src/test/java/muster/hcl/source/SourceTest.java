package muster.hcl.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import muster.hcl.Samples;
import muster.hcl.eval.Scope;
import muster.hcl.syntax.Hcl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    private static final String CLEAN = "# Größe\nblock \"é\" {\n  list = [\n    1, # one\n  ]\n}\n";

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false", "UTF-16BE, false"})
    void everyUnicodeEncodingReadsAlike(String charset, boolean marked) {
        assertReadsClean(((marked ? "\uFEFF" : "") + CLEAN).getBytes(Charset.forName(charset)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r", " \t\n"})
    void lineEndsAndTabsDoNotMatter(String lineEnd) {
        assertReadsClean(CLEAN.replace("  ", "\t").replace("\n", lineEnd).getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void aByteThatIsNotUtf8IsLocated() {
        byte[] latin1 = "a = 1\nb = \"é\"\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(Samples.mistake(() -> Source.decode("a.hcl", latin1)).summary())
                .isEqualTo("a.hcl:2:6: The byte 0xE9 is not valid UTF-8. Save the file as UTF-8.");
    }

    @Test
    void anErrorUnderlinesTheOffendingText() {
        assertThatThrownBy(() -> Samples.outline("a {\r\n\tb = uper(\"x\") # é\r\n}"))
                .hasMessage("""
                        input.hcl:2:6: There is no function named "uper". Did you mean "upper"?
                            b = uper("x") # é
                                ^^^^^^^^^""");
    }

    @Test
    void anErrorShowsNeitherAWholeLongLineNorControlCharacters() {
        String text = "a = [" + "1,".repeat(5000) + "\033[2J" + "1,".repeat(5000);
        assertThat(Samples.mistake(() -> Samples.outline(text)).render())
                .contains("U+001B")
                .doesNotContain("\033")
                .hasSizeLessThan(500);
    }

    private static void assertReadsClean(byte[] bytes) {
        Source source = Source.decode("a.hcl", bytes);
        assertThat(Samples.outline(Hcl.parse(source), Scope.constants())).isEqualTo("block:é{list=[1]}");
        assertThat(Samples.outline(Hcl.parseConfig(source), Scope.constants())).isEqualTo("block:é{list=[1]}");
    }

    @Test
    void aHeredocInAFileSavedOnWindowsHasCleanLineEnds() {
        byte[] saved = "a = <<E\r\necho hi\r\nE\r\n".getBytes(StandardCharsets.UTF_8);

        assertThat(Source.decode("job.hcl", saved).text()).isEqualTo("a = <<E\necho hi\nE\n");
    }
}
