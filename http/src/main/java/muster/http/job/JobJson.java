package muster.http.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.defaults.JobDefaults;
import muster.protocol.spec.field.Draft;

/** A job's specification in Nomad's JSON. Fields that the server assigns are ignored on the way in. */
public final class JobJson {
    private JobJson() {}

    /**
     * The job as it was sent, without defaults; {@link JobReview#of} takes it from there.
     *
     * @throws InvalidJobException naming each value of the wrong type
     */
    public static Draft<JobSpec> draft(JsonNode job) {
        return JobJsonReader.read(job);
    }

    /**
     * The job with its defaults, valid or not.
     *
     * @throws InvalidJobException if a value has the wrong type or is an unknown keyword
     */
    public static JobSpec read(JsonNode job) {
        return JobReview.unchecked(draft(job));
    }

    /** A stored job. Its version, status, indexes and other assigned fields are there as zeros, to be overwritten. */
    public static ObjectNode write(JobSpec job) {
        return JobJsonWriter.STORED.block(Draft.of(job));
    }

    /** What {@code /v1/jobs/parse} answers, and what a client sends. Unless canonical, whatever was left out is null. */
    public static ObjectNode parsed(Draft<JobSpec> job, boolean canonicalize) {
        return canonicalize
                ? JobJsonWriter.CANONICAL.block(JobDefaults.applied(job))
                : JobJsonWriter.AS_WRITTEN.block(job);
    }
}
