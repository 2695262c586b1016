package muster.http.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import muster.hcl.eval.Inputs;
import muster.hcl.job.JobFile;
import muster.hcl.source.Source;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.field.Draft;

/** A job file with most kinds of block. */
final class SampleFile {
    static final String TEXT = load();

    private SampleFile() {}

    static Draft<JobSpec> draft() {
        return JobFile.read(Source.of("everything.nomad.hcl", TEXT), Inputs.none())
                .draft();
    }

    private static String load() {
        try (InputStream file = SampleFile.class.getResourceAsStream("/jobs/everything.nomad.hcl")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
