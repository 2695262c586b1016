package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.IntStream;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.model.DiffInfo;
import muster.cli.model.JobInfo;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;

/** The versions of a job that the cluster still keeps, newest first. */
record JobVersions(List<Version> all) {
    /** @param diff from the version before, unless that is no longer kept */
    record Version(JsonNode job, @Nullable DiffInfo diff) {
        JobInfo info() {
            return Json.read(job, JobInfo.class);
        }
    }

    static JobVersions of(Lookup.Found job) {
        return comparedTo(job, null, "");
    }

    /** With a version or a tag, each diff is from that one. */
    static JobVersions comparedTo(Lookup.Found job, @Nullable Long version, String tag) {
        JsonNode reply = job.api()
                .get(job.route()
                        .then("versions")
                        .with("diffs", true)
                        .with("diff_version", version)
                        .with("diff_tag", tag))
                .json();
        List<DiffInfo> diffs = Json.readList(reply.path("Diffs"), DiffInfo.class);
        JsonNode versions = reply.path("Versions");
        return new JobVersions(IntStream.range(0, versions.size())
                .mapToObj(at -> new Version(versions.get(at), at < diffs.size() ? diffs.get(at) : null))
                .toList());
    }

    /** By its number or its tag. */
    Version named(String word) {
        if (word.matches("\\d{1,18}")) {
            return numbered(Long.parseLong(word));
        }
        return all.stream()
                .filter(version ->
                        version.job().at("/VersionTag/Name").asText("").equals(word) && !word.isEmpty())
                .findFirst()
                .orElseThrow(() -> new CommandFailure("no version of the job has the tag \"%s\"".formatted(word)));
    }

    Version numbered(long number) {
        return all.stream()
                .filter(version -> version.info().version() == number)
                .findFirst()
                .orElseThrow(() -> new CommandFailure("the job has no version %d; it has %s"
                        .formatted(
                                number,
                                all.stream()
                                        .map(version -> version.info().version())
                                        .toList())));
    }
}
