package muster.client.template.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import muster.client.template.function.Helpers;
import muster.client.template.value.Nil;
import org.junit.jupiter.api.Test;

/**
 * Any text renders, or is refused with one of its lines. {@code -Dtemplate.fuzz.inputs=N} makes the run longer, and {@code
 * -Dtemplate.fuzz.seed=N} makes it different.
 */
class TemplateFuzzTest {
    private static final int INPUTS = Integer.getInteger("template.fuzz.inputs", 10_000);
    private static final List<String> FRAGMENTS = List.of(
            "{{ }} {{- -}} ( ) | . .a $ $a := = , \" ` ' \\ /* */ % \n \r \0 \uD83D é - 0x 1e999 nil if else end range with define template block break {{end}} {{else}} {{range(2)}} {{if(1)}}"
                    .split(" ", -1));
    private static final List<String> VALUES = List.of(
            "0",
            "1",
            "-1",
            "3",
            "2.5",
            "2i",
            "true",
            "nil",
            "9223372036854775807",
            "-9223372036854775808",
            "1e308",
            "(divide 0.0 0.0)",
            "``",
            "`a`",
            "`a,b/c`",
            "`1.2.3`",
            "`(`",
            "`$1${`",
            "`%[9]*.*d%`",
            "`{\"a\":[1]}`",
            "`a: &x [*x]`",
            "`//:a`",
            "\"\\xff\\x00é\"",
            "sprig_list",
            "sprig_dict",
            "scratch",
            "(sprig_list 1 `a` nil sprig_dict)",
            "(sprig_dict `a` 1 `a/b` sprig_list)",
            "(sprig_semver `1`)");

    private final Random random = new Random(Long.getLong("template.fuzz.seed", 0));

    @Test
    void damagedTemplates() throws IOException {
        List<String> sound = Examples.all().stream()
                .map(Examples.Example::template)
                .filter(TemplateFuzzTest::isCheap)
                .toList();
        fuzz(() -> mutated(sound));
    }

    @Test
    void everyFunctionWithAnyArguments() {
        Library library = Helpers.fresh();
        Builtins.addTo(library);
        List<String> functions =
                library.names().stream().filter(TemplateFuzzTest::isCheap).toList();
        fuzz(() -> {
            String name = pick(functions);
            StringBuilder call = new StringBuilder("{{ " + name);
            for (int left = library.find(name).leastArguments() + random.nextInt(4) / 2; left > 0; left--) {
                call.append(' ').append(pick(VALUES));
            }
            return call + " }}";
        });
    }

    /** These two are slow by design. */
    private static boolean isCheap(String text) {
        return !text.contains("bcrypt") && !text.contains("htpasswd");
    }

    private static void fuzz(Supplier<String> inputs) {
        int rendered = 0;
        for (int input = 0; input < INPUTS; input++) {
            String text = inputs.get();
            try {
                GoTemplate.parse(text, Delimiters.USUAL)
                        .render(Nil.NIL, Helpers.fresh(), false, new Budget(Duration.ofHours(1), 5_000, 1 << 20));
                rendered++;
            } catch (TemplateException refusal) {
                assertThat(refusal.line()).as(text).isBetween(1, text.split("\n", -1).length);
            } catch (RuntimeException | StackOverflowError crash) {
                throw new AssertionError(text, crash);
            }
        }
        assertThat(rendered).as("inputs that rendered").isGreaterThan(INPUTS / 20);
    }

    private String mutated(List<String> sound) {
        StringBuilder text = new StringBuilder(pick(sound));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            switch (random.nextInt(6)) {
                case 0 -> text.delete(at, at + random.nextInt(8));
                case 1 -> text.insert(at, pick(FRAGMENTS).repeat(random.nextInt(20) == 0 ? 2_000 : 1));
                case 2 -> text.insert(at, " " + pick(VALUES) + " ");
                case 3 -> text.replace(at, at + 1, pick(FRAGMENTS));
                case 4 -> text.setLength(at);
                default -> text.insert(at, pick(sound));
            }
        }
        return text.toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
