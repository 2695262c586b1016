package muster.http.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import muster.hcl.eval.Inputs;
import muster.hcl.job.JobFile;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.InvalidJobException;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.diff.JobDiff;
import muster.protocol.spec.field.Draft;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever is put where in a job, the answer is a review or a refusal, and never another exception. */
class AnyJobInputTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "0",
            "-1",
            "1",
            "0.5",
            "1e400",
            "2147483647",
            "-2147483648",
            "9223372036854775807",
            "-9223372036854775808",
            "true",
            "\"\"",
            "\"batch\"",
            "\"system\"",
            "\"raw_exec\"",
            "\"fibonacci\"",
            "\"regexp\"",
            "\"\\u0000\"",
            "\"2562047h\"",
            "[]",
            "[null]",
            "[{}]",
            "{}",
            "{\"a\": null}");

    @Property(tries = 400, seed = "11")
    void inJson(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        JsonNode job = JobJson.parsed(SampleFile.draft(), true);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            List<Consumer<JsonNode>> slots = new ArrayList<>();
            collectSlots(job, slots);
            pick(slots, random).accept(JSON.readTree(pick(ODD_VALUES, random)));
        }
        try {
            useInEveryWay(JobJson.draft(job));
        } catch (InvalidJobException e) {
            assertThat(e.problems()).isNotEmpty();
        }
    }

    @Property(tries = 400, seed = "12")
    void inAJobFile(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(SampleFile.TEXT.lines().toList());
        int at = random.nextInt(lines.size());
        switch (random.nextInt(3)) {
            case 0 ->
                lines.set(
                        at,
                        lines.get(at)
                                .replaceFirst("= [^}]*", Matcher.quoteReplacement("= " + pick(ODD_VALUES, random))));
            case 1 -> lines.add(at, pick(lines, random));
            default -> lines.set(at, lines.get(at).replaceFirst("\"[^\"]*\"", ""));
        }
        try {
            JobFile file = JobFile.read(Source.of("job.hcl", String.join("\n", lines)), Inputs.none());
            useInEveryWay(file.draft());
            file.accepted();
        } catch (HclException e) {
            assertThat(e.getMessage()).startsWith("job.hcl:");
        }
    }

    private static void useInEveryWay(Draft<JobSpec> draft) {
        JobSpec job = JobReview.of(draft).job();
        JobSpec sample = JobReview.unchecked(SampleFile.draft());

        assertThat(JobJson.parsed(draft, true).has("ID")).isTrue();
        assertThat(JobJson.write(job).get("ID").asText()).isEqualTo(job.id());
        assertThat(JobDiffJson.write(JobDiff.between(sample, job, true))
                        .get("Type")
                        .asText())
                .isEqualTo(job.equals(sample) ? "None" : "Edited");
    }

    private static void collectSlots(JsonNode json, List<Consumer<JsonNode>> slots) {
        if (json instanceof ObjectNode object) {
            object.fieldNames().forEachRemaining(name -> slots.add(value -> object.set(name, value)));
        } else if (json instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(index -> slots.add(value -> array.set(index, value)));
        }
        json.forEach(child -> collectSlots(child, slots));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
