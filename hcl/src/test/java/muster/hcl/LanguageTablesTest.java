package muster.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the tables of examples that sit beside this class. */
class LanguageTablesTest {
    static Stream<Arguments> values() throws IOException {
        return Stream.concat(Samples.table("expressions.txt"), Samples.table("functions.txt"));
    }

    static Stream<Arguments> refusedExpressions() throws IOException {
        return Samples.table("refused-expressions.txt");
    }

    static Stream<Arguments> refusedFiles() throws IOException {
        return Samples.table("refused-files.txt");
    }

    @ParameterizedTest
    @MethodSource("values")
    void anExpressionHasItsValue(String expression, String json) {
        assertThat(Samples.json(expression)).isEqualTo(json);
    }

    @ParameterizedTest
    @MethodSource("refusedExpressions")
    void aWrongExpressionIsRefusedWithItsCause(String expression, String cause) {
        assertThat(Samples.mistake(() -> Samples.json(expression)).summary()).contains(cause);
    }

    @ParameterizedTest
    @MethodSource("refusedFiles")
    void aWrongFileIsRefusedAtTheMistake(String text, String placeAndCause) {
        String[] expected = placeAndCause.split(" ", 2);
        assertThat(Samples.mistake(() -> Samples.outline(text)).summary())
                .startsWith("input.hcl:" + expected[0] + ": ")
                .contains(expected[1]);
    }
}
