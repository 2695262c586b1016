package muster.protocol.spec.check;

import java.util.ArrayList;
import java.util.List;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.defaults.StoredForm;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;

/** A written job made ready to store, with everything that speaks against running it. */
public record JobReview(JobSpec job, Findings findings) {

    /** Applies defaults, validates, and refuses what Muster cannot run. */
    public static JobReview of(Draft<JobSpec> written) {
        Draft<JobSpec> readable = written.copy();
        List<Problem> unknownWords = new ArrayList<>();
        removeUnknownKeywords(readable, FieldPath.JOB, unknownWords);
        JobSpec job = StoredForm.of(readable);
        return new JobReview(
                job,
                new Findings(unknownWords, List.of())
                        .plus(JobValidator.check(job))
                        .plus(new Findings(UnsupportedFeatures.of(job), List.of())));
    }

    /** The job, unless it has errors. */
    public JobSpec accepted() {
        if (!findings.errors().isEmpty()) {
            throw new InvalidJobException(findings.errors());
        }
        return job;
    }

    /**
     * The job with its defaults, valid or not. Only a word that no specification can hold is refused, and then along
     * with the job's other errors.
     */
    public static JobSpec unchecked(Draft<JobSpec> written) {
        List<Problem> unknownWords = new ArrayList<>();
        removeUnknownKeywords(written.copy(), FieldPath.JOB, unknownWords);
        return unknownWords.isEmpty() ? StoredForm.of(written) : of(written).accepted();
    }

    private static void removeUnknownKeywords(Draft<?> block, FieldPath path, List<Problem> problems) {
        for (FieldType field : block.type().written()) {
            List<String> known = field.keywords();
            if (!known.isEmpty()
                    && block.value(field) instanceof String word
                    && !word.isEmpty()
                    && !known.contains(word)) {
                problems.add(new Problem(path.field(field), Wording.notOneOf(word, known)));
                block.put(field, null);
            }
            List<Draft<?>> children = block.children(field);
            for (int i = 0; i < children.size(); i++) {
                removeUnknownKeywords(
                        children.get(i), path.block(field, children.get(i).label(), i), problems);
            }
        }
    }
}
