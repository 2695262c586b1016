package muster.cli.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Json;
import com.fasterxml.jackson.databind.JsonNode;

/**
 * A job read from a file, not yet seen by a server.
 *
 * @param submission the text and variables that it came from, which the server keeps for {@code job inspect -hcl}
 */
record LocalJob(JsonNode job, ObjectNode submission) {
    String id() {
        return job.path("ID").asText("");
    }

    /** Empty if the file leaves it to the command line. */
    String namespace() {
        return job.path("Namespace").asText("");
    }

    ObjectNode request() {
        return Json.object().set("Job", job);
    }
}
