package muster.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.hcl.eval.Inputs;
import muster.hcl.eval.Scope;
import muster.hcl.function.Functions;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/**
 * Any input gives a value or a located error. Each try checks a batch of inputs: {@code -Dhcl.fuzz.batch=5000} makes
 * the run longer, and {@code -Dhcl.fuzz.seed=N} makes it different. A failure shows the input.
 */
class LanguageFuzzTest {
    private static final int BATCH = Integer.getInteger("hcl.fuzz.batch", 30);
    private static final long SEED = Long.getLong("hcl.fuzz.seed", 0);

    private static final List<String> FRAGMENTS = List.of(
            "{",
            "}",
            "[",
            "]",
            "(",
            ")",
            "\"",
            "${",
            "%{",
            "~",
            "$${",
            "\\",
            "\\u",
            "\n",
            "\r",
            "\t",
            " ",
            "=",
            ":",
            ",",
            ".",
            "...",
            "*",
            "?",
            "=>",
            "<<E\n",
            "<<-E\n",
            "\nE\n",
            "/*",
            "#",
            "for ",
            " in ",
            "if ",
            "endif",
            "null",
            "-",
            "0x",
            "1e",
            "9",
            "a",
            "var.",
            "local.",
            "dynamic ",
            "\0",
            "\uFEFF",
            "\uD83D",
            "🚀");
    private static final List<String> ATOMS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "16",
            "0.5",
            "1e30",
            "1e-900",
            "2147483647",
            "-2147483648",
            "null",
            "true",
            "\"\"",
            "\"a\"",
            "\"1\"",
            "\"é🚀\\n \"",
            "\"%s %d\"",
            "\"%-08.3g%[1]v%#x\"",
            "\"(a|$1)*\"",
            "\"10.0.0.0/8\"",
            "\"::/0\"",
            "\"1.2.3.4/99\"",
            "\"2024-02-29T23:59:59+18:00\"",
            "\"-2562047h\"",
            "\"dns\"",
            "\"YYYY'a\"",
            "\"a,b\\n1,\\\"\"",
            "\"? &a [*a]: !!int x\"",
            "\"{\\\"a\\\":[1]}\"",
            "[]",
            "{}",
            "[null]",
            "[1, \"a\"]",
            "setunion([1], [2])",
            "range(3)",
            "{ a = 1, b = [] }",
            "node.class",
            "v",
            "list(any)",
            "object({ a = optional(set(string), []) })");
    private static final List<String> FORMS = List.of(
            "[@, @]",
            "{ a = @, (@) = @ }",
            "(@ ? @ : @)",
            "(true ? @ : @)",
            "(@ + @)",
            "(@ / @)",
            "(@ % @)",
            "(@ == @)",
            "(@ < @)",
            "(!@)",
            "(@)[@]",
            "(@).a",
            "(@)[*].a",
            "[for k, v in @ : @ if @]",
            "{ for v in @ : @ => @... }",
            "\"a${@}%{ for v in @ }${v}%{ endfor }\"",
            "try(@, @)",
            "convert(@, @)");
    private static final List<String> FUNCTIONS =
            Functions.names().stream().filter(name -> !name.equals("bcrypt")).toList();

    private static final String JOB = """
            variable "sizes" {
              type    = map(object({ cpu = number, tags = optional(set(string), ["a"]) }))
              default = { web = { cpu = 100 } }
              validation {
                condition     = length(var.sizes) > 0
                error_message = "Give one."
              }
            }
            locals { names = [for name, size in var.sizes : upper(name) if size.cpu >= 1.5e1] }
            job "shop" { # A comment.
              dynamic "group" {
                for_each = var.sizes
                labels   = [group.key]
                content {
                  data = <<-E
                    %{ for name in local.names ~}
                    ${name}:${NOMAD_PORT_http} $${HOME}
                    %{ endfor }
                  E
                  cpu = max(values(var.sizes)[*].cpu...) > 1 ? "\\u00e9" : null
                }
              }
            }
            """;
    private static final String CONFIG = """
            "name" = "${a("b")}", port = 0x1F
            plugin "docker" { config = { a.b "c" { d = [1, -2.5, true,] } } }
            text = <<-E
              line
              E
            """;
    private static final String JSON = """
            {"plugin": [{"docker": {"config": {"a": [1, -2.5e3, null, "\\ud83d\\n"]}}}], "//": true}
            """;

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.longs().withoutEdgeCases().map(seed -> seed ^ SEED);
    }

    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void aDamagedJobGivesValuesOrALocatedError(@ForAll("seeds") long seed) {
        check(seed, random -> damaged(JOB, random), Samples::outline);
    }

    @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF)
    void damagedConfigurationGivesValuesOrALocatedError(@ForAll("seeds") long seed) {
        check(seed, random -> damaged(random.nextBoolean() ? CONFIG : JSON, random), text -> {
            Body body = Hcl.parseConfig(Source.decode("agent", text.getBytes(StandardCharsets.UTF_8)));
            BlockForms.blocks(body, "plugin", 1).forEach(block -> BlockForms.blocks(block.body(), "config", 0));
            Samples.outline(body, Scope.constants());
        });
    }

    @Property(tries = 300, seed = "3", shrinking = ShrinkingMode.OFF)
    void anyExpressionGivesAValueOrALocatedError(@ForAll("seeds") long seed) {
        check(seed, random -> expression(1 + random.nextInt(3), random), Samples::json);
    }

    @Property(tries = 100, seed = "4", shrinking = ShrinkingMode.OFF)
    void damagedEncodingsGiveAValueOrALocatedError(@ForAll("seeds") long seed) {
        String encoded = "a: &x {b: [0x1, 2001-01-02, \"c\\t\"]}\nd:\n  <<: *x\n  ? |+\n    e\n  : !!str f,g\n";
        check(
                seed,
                random -> damaged(encoded, random),
                text -> Samples.json(
                        "variable \"text\" {}",
                        "[can(csvdecode(var.text)), can(regex_replace(\"a\", var.text, var.text)), yamldecode(var.text)]",
                        Inputs.none().withVariables(Map.of("text", text))));
    }

    @Property(tries = 300, seed = "5")
    void anyTextSurvivesEncodingAndDecoding(@ForAll("texts") String text) {
        assertThat(Samples.json(
                        "variable \"text\" {}\nlocals { nested = { (var.text) = [var.text] } }",
                        "[jsondecode(jsonencode(local.nested)) == local.nested,"
                                + " yamldecode(yamlencode(local.nested)) == local.nested]",
                        Inputs.none().withVariables(Map.of("text", text))))
                .isEqualTo("[true,true]");
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of("a", " ", "\n", "\t", "\r", "\"", "\\", "#", ": ", "é", "🚀", "\u0085", "word ".repeat(9))
                .list()
                .ofMaxSize(12)
                .map(pieces -> String.join("", pieces));
    }

    private static void check(long seed, Function<Random, String> generator, Consumer<String> reader) {
        Random random = new Random(seed);
        for (int i = 0; i < BATCH; i++) {
            String input = generator.apply(random);
            try {
                reader.accept(input);
            } catch (HclException located) {
                assertThat(located.getMessage()).as(input).containsPattern("^[^:]+:\\d+:\\d+: \\S");
            } catch (RuntimeException crash) {
                throw new AssertionError("No located error for:\n" + input, crash);
            }
        }
    }

    private static String damaged(String original, Random random) {
        StringBuilder text = new StringBuilder(original);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            int cut = random.nextInt(20) == 0 ? text.length() : random.nextInt(4);
            text.replace(at, at + cut, random.nextInt(4) == 0 ? "" : pick(FRAGMENTS, random));
        }
        return text.toString();
    }

    private static String expression(int depth, Random random) {
        if (depth == 0) {
            return pick(ATOMS, random);
        }
        String form = random.nextInt(3) == 0
                ? pick(FORMS, random)
                : pick(FUNCTIONS, random) + "(@" + ", @".repeat(random.nextInt(3)) + ")";
        return Pattern.compile("@")
                .matcher(form)
                .replaceAll(hole -> Matcher.quoteReplacement(expression(random.nextInt(depth), random)));
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
