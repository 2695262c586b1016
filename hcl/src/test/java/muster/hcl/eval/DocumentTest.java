package muster.hcl.eval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.hcl.Samples;
import muster.hcl.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentTest {
    private static final Source FILE = Source.of("prod.hcl", "a = \"file\"");

    @Test
    void theCommandLineBeatsFilesWhichBeatTheEnvironmentWhichBeatsTheDefault() {
        Inputs environment =
                Inputs.none().withEnvironment(Map.of("NOMAD_VAR_a", "env", "NOMAD_VAR_other", "", "a", ""));
        Inputs file = environment.withVariableFile(FILE);
        Inputs laterFile = file.withVariableFile(Source.of("more.json", "{\"a\": \"${json}\"}"));

        assertThat(Stream.of(Inputs.none(), environment, file, laterFile, laterFile.withVariables(Map.of("a", "flag"))))
                .map(inputs -> Samples.json("variable a { default = \"default\" }", "var.a", inputs))
                .containsExactly("\"default\"", "\"env\"", "\"file\"", "\"${json}\"", "\"flag\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            description = ""    | [1]        | "[1]"
            type = string       | ${x}       | "${x}"
            type = number       | 1.50       | 1.5
            default = 1         | 2          | 2
            type = bool         | true       | true
            type = set(string)  | [2, 1, 2]  | ["1","2"]
            default = ["a"]     | ["b", "c"] | ["b","c"]
            default = null      | { a = 1 }  | {"a":1}
            type = object({ a = optional(number, 7), b = optional(bool) }) | {} | {"a":7,"b":null}
            """)
    void textFromTheCommandLineIsReadByTheTypeOfItsVariable(String declaration, String text, String json) {
        assertThat(Samples.json("variable a { " + declaration + " }", "var.a", given("a", text)))
                .isEqualTo(json);
    }

    @Test
    void aValueOfTheWrongTypeIsBlamedOnWhereItCameFrom() {
        assertThat(Samples.mistake(() -> Samples.load("variable a { type = list(number) }", given("a", "[1, \"x\"]")))
                        .summary())
                .startsWith("-var a:1:1: The variable \"a\" cannot take this value. At [1]: Expected a number");
    }

    @Test
    void validationJudgesTheValueInUse() {
        String text = """
                variable "a" {
                  default = "ok"
                  validation {
                    condition     = strlen(var.a) < 3
                    error_message = "${var.a} is too long."
                  }
                }
                """;
        assertThat(Samples.json(text, "var.a", Inputs.none())).isEqualTo("\"ok\"");
        assertThat(Samples.mistake(() -> Samples.load(text, Inputs.none().withVariableFile(FILE)))
                        .summary())
                .isEqualTo("prod.hcl:1:5: The value of the variable \"a\" fails the validation at input.hcl:3:3."
                        + " file is too long.");
    }

    @Test
    void aValueForNoVariableIsAnErrorOrWhenLenientAWarning() {
        for (Inputs inputs : List.of(given("a", "1"), Inputs.none().withVariableFile(FILE))) {
            String text = "variables { ab = 1 }";
            assertThat(Samples.mistake(() -> Samples.load(text, inputs)).cure()).isEqualTo("Did you mean \"ab\"?");
            assertThat(Samples.load(text, inputs.lenient()).warnings()).hasSize(1);
        }
    }

    @Test
    void localsAndVariablesMayComeInAnyOrder() {
        assertThat(Samples.outline("""
                x = local.a
                locals { a = "${local["b"]}!" }
                locals { b = upper(var.c) }
                variables { c = "c" }
                """)).isEqualTo("x=C!");
    }

    @Test
    void aSecondDefinitionOfALocalHoldsFromWhereItStandsAndDrawsAWarning() {
        String text = "locals { a = 1 }\nlocals { b = local.a }\nlocals { a = local.a + 1 }";

        assertThat(Samples.json(text, "local", Inputs.none())).isEqualTo("{\"a\":2,\"b\":1}");
        assertThat(Samples.load(text, Inputs.none()).warnings())
                .extracting(each -> each.range().line())
                .containsExactly(3);
    }

    @Test
    void dynamicBlocksTakeTheirPlaceAndSeeEveryEnclosingIterator() {
        assertThat(Samples.outline("""
                first {}
                dynamic "group" {
                  for_each = { web = ["http", "https"], db = [] }
                  labels   = [group.key]
                  content {
                    network {
                      dynamic "port" {
                        for_each = group.value
                        iterator = each
                        content { name = "${group.key}-${each.key}-${each.value}" }
                      }
                    }
                  }
                }
                last { group = group.key }
                """))
                .isEqualTo(
                        "first{} group:db{network{}} group:web{network{port{name=web-0-http} port{name=web-1-https}}}"
                                + " last{group=${group.key}}");
    }

    @Test
    void aHeredocKeepsItsLineEnds() {
        assertThat(Samples.outline("a = <<-E\r\n\tb\r\n\r\n\t\tc\r\n\tE\r\n")).isEqualTo("a=b\r\n\r\n\tc\r\n");
    }

    private static Inputs given(String name, String text) {
        return Inputs.none().withVariables(Map.of(name, text));
    }
}
