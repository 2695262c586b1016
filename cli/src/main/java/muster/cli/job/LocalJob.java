package muster.cli.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Json;
import muster.http.job.JobJson;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.field.Draft;

/**
 * A valid job read from a file, not yet seen by a server.
 *
 * @param submission the text and variables that it came from, which the server keeps for {@code job inspect -hcl}
 */
record LocalJob(String id, Draft<JobSpec> draft, ObjectNode submission) {
    /** Empty if the file leaves it to the command line. */
    String namespace() {
        return draft.text(JobSpec::namespace);
    }

    /** Empty if any will do, as it does for a file that says "global". */
    String region() {
        String region = draft.text(JobSpec::region);
        return region.equals("global") ? "" : region;
    }

    ObjectNode request() {
        return Json.object().set("Job", JobJson.parsed(draft, false));
    }

    String warnings() {
        return JobReview.of(draft).findings().warningText();
    }
}
