package muster.client.template.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import muster.client.template.function.Helpers;
import muster.client.template.value.Nil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GoTemplateTest {

    private static String render(String source, Delimiters delimiters, boolean strict) {
        return GoTemplate.parse(source, delimiters)
                .render(Nil.NIL, Helpers.fresh(), strict, new Budget(Duration.ofHours(1), 100_000, 64 << 20));
    }

    private static String render(String source) {
        return render(source, Delimiters.USUAL, false);
    }

    @ParameterizedTest
    @MethodSource("muster.client.template.language.Examples#all")
    void rendersAsGoDoes(Examples.Example example) {
        assertThat(render(example.template())).as(example.template()).isEqualTo(example.result());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            {{ if false }}{{ toUper "a" }}{{ end }} => function "toUper" not defined; did you mean "toUpper"?
            {{ default 1 2 }} => did you mean "sprig_default"?
            {{ secret "db" }} => Muster does not support Vault
            {{ plugin "sh" }} => runs no program
            {{ "a" => unclosed action
            {{ "a }} => unterminated quoted string
            {{/* a }} => unclosed comment
            {{ range 1 }} => this range has no end
            {{ end }} => outside any block
            {{ break }} => outside a range
            {{ (1 }} => unclosed left parenthesis
            {{ }} => missing value
            {{ $a }} => undefined variable "$a"
            {{ if 1 }}{{ $a := 1 }}{{ end }}{{ $a }} => undefined variable "$a"
            {{ 99999999999999999999 }} => integer overflow
            {{ template "absent" }} => template "absent" not defined
            {{ toUpper }} => it takes 1, and got 0
            {{ toUpper 1 }} => argument 1 must be a string
            {{ eq 1 "1" }} => incompatible types
            {{ index (sprig_list) 0 }} => index out of range
            {{ divide 0 1 }} => divide by zero
            {{ parseInt "5 " }} => white space around it
            {{ regexMatch "(" "" }} => error calling regexMatch
            {{ range 9999999999 }}{{ end }} => more than 100000 steps
            {{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }} => nest more than 300 deep
            {{ define "a" }}{{ executeTemplate "a" }}{{ end }}{{ template "a" }} => nest more than 300 deep
            {{ $s := "a" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }} => longer than 16 MiB
            {{ range 999 }}{{ $s := sprig_repeat 999999 "a" }}{{ end }} => more than 64 MiB of values
            {{ $m := sprig_dict }}{{ sprig_set $m "self" $m | toJSON }} => nested more than 100 deep
            {{ loop 9999999999 }} => more than 1048576 elements
            """)
    void aMistakeOrARunawayIsNamedWithItsLine(String source, String message) {
        assertThatThrownBy(() -> render("one\r\n{{/* two\n */}}" + source))
                .isInstanceOf(TemplateException.class)
                .hasMessageStartingWith("line 3: ")
                .hasMessageContaining(message);
    }

    @Test
    void errorsQuoteNoData() {
        for (String function : new String[] {"parseInt", "parseJSON", "parseBool", "base64Decode", "add 1"}) {
            assertThatThrownBy(() -> render("{{ `hunter2!` | %s }}".formatted(function)))
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void otherDelimitersLeaveBracesAlone() {
        assertThat(render("{{ .Kept }} [[- `a` -]] \r\n.", new Delimiters("[[", "]]"), false))
                .isEqualTo("{{ .Kept }}a.");
    }

    @Test
    void aMissingKeyFailsOnlyAStrictTemplate() {
        String source = "{{ (sprig_dict).port }}";

        assertThat(render(source)).isEqualTo("<no value>");
        assertThatThrownBy(() -> render(source, Delimiters.USUAL, true)).hasMessageContaining("key \"port\"");
    }
}
