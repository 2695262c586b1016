package muster.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.hcl.source.Limits;
import muster.hcl.source.Source;
import muster.hcl.syntax.Hcl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of these would exhaust time, memory or the stack if its limit were missing. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
    private static final String LARGE = """
            locals {
              thousand = range(1000)
              text     = replace(format("%200000s", ""), " ", "a")
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"(", "[", "{a=", "-", "!", "f(", "a[", "\"${", "true ? 1 : ", "[for a in "})
    void endlessNestingIsRefused(String opening) {
        assertThat(problemOf("x = " + opening.repeat(20_000))).contains("nested deeper");
    }

    @Test
    void everySyntaxBoundsItsNesting() {
        assertThat(problemOf("a {\n".repeat(20_000))).contains("nested deeper");
        assertThat(problemOf("x = \"" + "%{if true}".repeat(20_000) + "\"")).contains("nested deeper");
        assertThat(problemOf("x = a" + "[*]".repeat(20_000))).contains("nested deeper");
        for (String opening : List.of("a {", "a = {", "{\"a\":")) {
            Source source = Source.of("agent", opening.repeat(20_000));
            assertThat(Samples.mistake(() -> Hcl.parseConfig(source)).problem()).contains("nested deeper");
        }
    }

    @Test
    void nestingUpToTheLimitWorks() {
        String nested = "[".repeat(Limits.NESTING) + "]".repeat(Limits.NESTING);
        assertThat(Samples.outline("x = " + nested)).isEqualTo("x=" + nested);
        assertThat(problemOf("x = [" + nested + "]")).contains("nested deeper");
    }

    @Test
    void aLongChainOfOperatorsIsRefusedEvenInsideTry() {
        assertThat(Samples.outline("x = 1" + " + 1".repeat(299))).isEqualTo("x=300");
        assertThat(problemOf("x = try(1" + " + 1".repeat(20_000) + ", 0)")).contains("deeper than the limit");
    }

    @Test
    void localsThatDoubleCannotOutgrowTheLimit() {
        assertThat(problemOf(chain("\"ab\"", "\"${local.v%1$d}${local.v%1$d}\"")))
                .contains("limit");
        assertThat(problemOf(chain("1", "[local.v%1$d, local.v%1$d]"))).contains("larger than the limit");
        assertThat(problemOf(chain("1", "[local.v%1$d]"))).contains("nested deeper");
        assertThat(problemOf(chain("9", "local.v%1$d * local.v%1$d"))).contains("power of ten");
    }

    @Test
    void yamlAliasesCannotOutgrowTheLimit() {
        String yaml = IntStream.range(1, 40)
                .mapToObj(i -> "k%d: &k%<d [*k%d, *k%<d]\\n".formatted(i, i - 1))
                .collect(Collectors.joining("", "k0: &k0 a\\n", ""));
        assertThat(problemOf("x = yamldecode(\"" + yaml + "\")")).contains("limit");
    }

    @Test
    void nestedDynamicBlocksRunOutOfSteps() {
        String level = "dynamic \"b\" {\nfor_each = local.thousand\ncontent {\n";
        assertThat(problemOf(LARGE + level.repeat(3) + "}\n}\n".repeat(3))).contains("steps");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[for a in local.thousand : [for b in local.thousand : [for c in local.thousand : 1 if false]]]",
                "can([for a in local.thousand : upper(local.text)])",
                "[for a in local.thousand : [for b in local.thousand : try(local.missing, 1)]]",
                "setproduct(local.thousand, local.thousand, local.thousand)",
                "range(1e12)",
                "format(\"%99999999s\", \"\")",
                "format(\"%.99999999f\", 1)",
                "indent(2000000000, \"\\n\")",
                "replace(local.text, \"a\", local.text)",
                "join(local.text, local.thousand)",
                "replace(local.text, \"${substr(local.text, 0, 100000)}b\", \"\")",
                "replace(local.text, \"a\", \"\\u0301\\u0316\")",
                "regex_replace(local.text, \"a.*b|a\", \"\")",
                "bcrypt(\"a\", 31)",
                "1e999999999",
                "jsondecode(replace(local.text, \"a\", \"[\"))",
                "yamldecode(replace(local.text, \"a\", \"[\"))"
            })
    void expensiveExpressionsHitAStatedLimit(String expression) {
        assertThat(problemOf(LARGE + "x = " + expression)).contains("limit of");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((a{1000}){1000}){1000}",
                "((a{1000})(?i){1000})(?i){1000}",
                "(a{1000}\\\\Q\\\\E{1000})\\\\Q\\\\E{1000}",
                "(a?){1000}(a?){1000}(a?){1000}(a?){1000}",
                "(?i)\\u1c80",
                "((\\\\Qabc\\\\E){1000}){5}",
                "(?i)[\\\\x{100}-\\\\x{2000}]"
            })
    void patternsThatWouldBreakTheMatcherAreRefused(String pattern) {
        assertThat(problemOf("x = regex_replace(\"aaa\", \"" + pattern + "\", \"\")"))
                .contains("regex_replace");
    }

    @Test
    void aPatternThatWouldBacktrackForEverJustRuns() {
        assertThat(Samples.outline(LARGE + "x = strlen(regex_replace(local.text, \"(a*)*b\", \"\"))"))
                .isEqualTo("x=200000");
    }

    @Test
    void theSizeOfASourceIsBounded() {
        assertThat(problemOf(" ".repeat(Limits.SOURCE_SIZE + 1))).contains("4 MiB");
        assertThat(problemOf("x = [" + "1,".repeat(Limits.SYNTAX_NODES) + "]")).contains("blocks and expressions");
        assertThat(problemOf("x = " + "a".repeat(Limits.NAME_LENGTH + 1))).contains("name is longer");
    }

    @Test
    void aLargeButOrdinaryJobIsWithinTheLimits() {
        String outline = Samples.outline("""
                locals {
                  ports = { for i in range(1000) : "service-${i}" => 20000 + i }
                }
                dynamic "group" {
                  for_each = local.ports
                  labels   = [group.key]
                  content {
                    port = lookup(local.ports, group.key, 0)
                    tags = [for i in range(20) : format("%s-%02d", group.key, i)]
                  }
                }
                """);
        assertThat(outline).contains("group:service-999{port=20999 tags=[service-999-00,");
    }

    private static String chain(String first, String next) {
        return IntStream.range(0, 100)
                .mapToObj(i -> "v" + (i + 1) + " = " + next.formatted(i) + "\n")
                .collect(Collectors.joining("", "locals {\nv0 = " + first + "\n", "}\n"));
    }

    private static String problemOf(String text) {
        return Samples.mistake(() -> Samples.outline(text)).problem();
    }

    @Test
    void missesThatAreCaughtCostNoSearchForAHint() {
        assertThat(Samples.outline("""
                        locals { known = { for n in range(400) : "a-rather-long-key-number-${n}" => n } }
                        x = length([for n in range(400) : try(local.known["a-key-that-nobody-has-set-${n}"], 0)])""")).contains("x=400");
    }
}
