package muster.http.filter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Random;
import muster.http.RunningApi;
import muster.http.edge.ApiException;
import org.junit.jupiter.api.Test;

/**
 * Any text is a filter that gives a verdict, or is refused with a 400. {@code -Dfilter.fuzz.inputs=N} makes the run
 * longer, and {@code -Dfilter.fuzz.seed=N} makes it different.
 */
class FilterFuzzTest {
    private static final int INPUTS = Integer.getInteger("filter.fuzz.inputs", 20_000);
    private static final JsonNode SUBJECT = RunningApi.parse("""
            {"ID": "web", "N": 5, "Stop": false, "Nil": null, "Tags": ["a"], "Meta": {"a": "b"}, "Groups": [{"N": 1}]}""");
    private static final List<String> SOUND = List.of(
            "ID == \"web\" and not (N != 5 or Stop == true)",
            "a in Tags or Meta[\"a\"] matches `^b+$`",
            "any Groups as at, group { group.N == 1 and Nil is not nil }",
            "all Meta as key { \"/Meta/a\" not contains key } and Tags.0 is empty");
    private static final List<String> FRAGMENTS = List.of(
            "( ) [ ] { } , . \" ` \\ / ~ == != not and or in is any all as matches contains Groups N 1e999999999 -0 99999999999 (a*)* {9999} \0 \uD83D"
                    .split(" ", -1));

    private final Random random = new Random(Long.getLong("filter.fuzz.seed", 0));

    @Test
    void anyTextGivesAVerdictOrALocatedRefusal() {
        int verdicts = 0;
        for (int input = 0; input < INPUTS; input++) {
            String text = mutated();
            try {
                Filter filter = parsed(text);
                filter.accepts(() -> SUBJECT);
                verdicts++;
            } catch (ApiException refusal) {
                assertThat(refusal.status()).as(text).isEqualTo(400);
            } catch (RuntimeException | StackOverflowError crash) {
                throw new AssertionError(text, crash);
            }
        }
        assertThat(verdicts).as("inputs that got past the parser").isGreaterThan(INPUTS / 50);
    }

    private static Filter parsed(String text) {
        try {
            return Filter.parse(text);
        } catch (ApiException refusal) {
            assertThat(refusal.getMessage()).as(text).contains("column");
            throw refusal;
        }
    }

    private String mutated() {
        StringBuilder text = new StringBuilder(pick(SOUND));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            switch (random.nextInt(5)) {
                case 0 -> text.delete(at, at + random.nextInt(8));
                case 1 -> text.insert(at, pick(FRAGMENTS));
                case 2 -> text.insert(at, (" " + pick(FRAGMENTS) + " ").repeat(random.nextInt(10) == 0 ? 500 : 1));
                case 3 -> text.replace(at, at + 1, pick(FRAGMENTS));
                default -> text.append(" or ").append(pick(SOUND));
            }
        }
        return text.toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
