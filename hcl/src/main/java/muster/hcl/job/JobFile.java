package muster.hcl.job;

import java.util.List;
import muster.hcl.eval.Document;
import muster.hcl.eval.Inputs;
import muster.hcl.eval.ScopedBlock;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.check.JobSize;
import muster.protocol.spec.check.Problem;
import muster.protocol.spec.defaults.Shorthands;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldPath;

/** A job decoded from a job file, which remembers where each of its fields was written. */
public final class JobFile {
    private final Draft<JobSpec> draft;
    private final Origins origins;
    private final List<Diagnostic> warnings;

    private JobFile(Draft<JobSpec> draft, Origins origins, List<Diagnostic> warnings) {
        this.draft = draft;
        this.origins = origins;
        this.warnings = List.copyOf(warnings);
    }

    /**
     * Evaluates and decodes a file, without judging whether the job makes sense.
     *
     * @throws HclException with every unknown name and unsuitable value
     */
    public static JobFile read(Source source, Inputs inputs) {
        Document document = Document.load(source, inputs);
        Mistakes mistakes = new Mistakes();
        ScopedBlock job = onlyJob(document, mistakes);
        Origins origins = new Origins(job.block().range());
        Draft<JobSpec> draft = new BlockDecoder(mistakes, origins)
                .decode(BlockType.of(JobSpec.class), job, FieldPath.JOB)
                .as(JobSpec.class);
        mistakes.throwIfAny();
        draft.fill(JobSpec::name, job.block().labels().get(0));
        JobSize.excess(draft).ifPresent(problem -> {
            throw job.block().range().error("The job " + problem.message() + ".");
        });
        Shorthands.expand(draft);
        return new JobFile(draft, origins, document.warnings());
    }

    /** The job as written, without defaults. */
    public Draft<JobSpec> draft() {
        return draft.copy();
    }

    /** Remarks on the file's variables. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /**
     * The job with its defaults.
     *
     * @throws HclException with every reason for which a server would refuse it
     */
    public JobSpec accepted() {
        JobReview review = JobReview.of(draft);
        if (!review.findings().errors().isEmpty()) {
            throw new HclException(
                    review.findings().errors().stream().map(this::locate).toList());
        }
        return review.job();
    }

    /** Points at the field that a problem is about or, if the file leaves it out, at the nearest block around it. */
    public Diagnostic locate(Problem problem) {
        String text = problem.toString();
        return new Diagnostic(
                origins.nearest(problem.path()), text.endsWith("?") || text.endsWith(".") ? text : text + ".", null);
    }

    private static ScopedBlock onlyJob(Document document, Mistakes mistakes) {
        Body body = document.body();
        for (Attribute stray : body.attributes()) {
            mistakes.add(
                    stray.range(),
                    "The argument " + Diagnostic.quote(stray.name()) + " is outside the job block.",
                    null);
        }
        ScopedBlock job = null;
        for (Block block : body.blocks()) {
            if (!block.type().equals("job")) {
                mistakes.add(
                        block.range(),
                        "A job file has no top-level block " + Diagnostic.quote(block.type()) + ".",
                        Diagnostic.didYouMean(block.type(), List.of("job", "variable", "variables", "locals")));
            } else if (job != null) {
                mistakes.add(block.range(), "A job file holds only one job.", "Move this one to a file of its own.");
            } else {
                job = new ScopedBlock(block, document.scope());
            }
        }
        if (job == null) {
            mistakes.throwIfAny();
            throw body.range().error("The file has no job block.", "Write job \"name\" { ... }.");
        }
        return job;
    }
}
