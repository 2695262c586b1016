package muster.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedRegexTest {
    @Test
    void readsGoSyntax() {
        assertThat(BoundedRegex.compile("^(?P<tier>[[:alpha:]]{2,3})-(\\d{1,3}\\.){2}[({]$")
                        .matches("web-1.20.("))
                .isTrue();
    }

    @Test
    void doesNotBacktrack() {
        assertThat(BoundedRegex.compile("(a+)+b").matches("a".repeat(5_000))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"((a{1000}){1000}){1000}", "(a{1,1000}[)]){1000}", "(a{1000}\\)){1000}"})
    void refusesRepeatsThatMultiply(String expression) {
        assertThatThrownBy(() -> BoundedRegex.compile(expression)).hasMessageContaining("too large");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ((a{1000})(?i){1000})(?i){1000}          | flag group
            (a{1000}\\Q\\E{1000})\\Q\\E{1000}        | flag group
            (a?){1000}(a?){1000}(a?){1000}(a?){1000} | instructions
            (?i)[\\x{100}-\\x{2000}]                 | ignores case
            """)
    void refusesWhatWouldBreakTheMatcher(String expression, String cause) {
        assertThatThrownBy(() -> BoundedRegex.compile(expression)).hasMessageContaining(cause);
    }

    @Test
    void saysWhatIsMalformed() {
        assertThatThrownBy(() -> BoundedRegex.compile("[a")).hasMessageContaining("missing closing ]");
    }
}
