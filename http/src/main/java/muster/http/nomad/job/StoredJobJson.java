package muster.http.nomad.job;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import muster.http.job.JobJson;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.Lineage;
import muster.protocol.job.VersionTag;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;
import muster.protocol.view.GroupSummary;
import muster.protocol.view.JobStanding;
import muster.protocol.view.JobStatus;

/** A job with what the cluster has added to its specification. */
public final class StoredJobJson {
    private static final long EMBEDDED_CACHE_CHARS = 4L << 20;

    /** Keyed by identity, and weakly, so that an entry goes with its version. */
    private static final Cache<JobVersion, SerializedString> EMBEDDED = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .maximumWeight(EMBEDDED_CACHE_CHARS)
            .weigher((JobVersion version, SerializedString json) -> json.charLength())
            .build();

    /** A long list is asked for again and again, with few of its entries changed. */
    private static final Cache<JobVersion, Stub> STUBS = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .maximumWeight(EMBEDDED_CACHE_CHARS)
            .weigher((JobVersion version, Stub stub) -> stub.json().charLength())
            .build();

    private record Stub(long jobIndex, long summaryIndex, SerializedString json) {}

    private StoredJobJson() {}

    /** The job as it is now, given its current version. */
    public static ObjectNode current(ClusterState state, JobVersion version) {
        JobId id = version.ref().job();
        return version(state, version)
                .put("ModifyIndex", state.stamp(Table.JOB.row(id)).modifyIndex());
    }

    static ObjectNode version(ClusterState state, JobVersion version) {
        JobId id = version.ref().job();
        return asSubmitted(state, version)
                .put("Status", state.standing(id).status().label())
                .put("Stable", version.stable())
                .put("CreateIndex", state.stamp(Table.JOB.row(id)).createIndex())
                .put("ModifyIndex", state.stamp(version.ref().row()).modifyIndex())
                .set("VersionTag", Json.orNull(version.tag(), StoredJobJson::tag));
    }

    /** The version inside an allocation: as it was when submitted, and encoded once for all that run it. */
    public static JsonNode embedded(ClusterState state, JobVersion version) {
        return Json.spliced(EMBEDDED.get(version, same -> Json.preEncoded(asSubmitted(state, version))));
    }

    public static ObjectNode asSubmitted(ClusterState state, JobVersion version) {
        Lineage lineage = version.lineage();
        long index = state.stamp(version.ref().row()).createIndex();
        long jobCreated = state.stamp(Table.JOB.row(version.ref().job())).createIndex();
        ObjectNode json = JobJson.write(version.spec())
                .put("Version", version.number())
                .put("SubmitTime", Json.nanos(version.submitTime()))
                .put("Stop", version.stopped())
                .put("Status", JobStatus.RUNNING.label())
                .put("ParentID", parentOf(version))
                .put("Dispatched", lineage != null && lineage.dispatched())
                .put("DispatchIdempotencyToken", lineage == null ? "" : lineage.idempotencyToken())
                .put(
                        "Payload",
                        lineage == null || lineage.payload().size() == 0
                                ? null
                                : lineage.payload().toBase64())
                .put("CreateIndex", jobCreated == 0 || jobCreated > index ? index : jobCreated)
                .put("ModifyIndex", index)
                .put("JobModifyIndex", index);
        ScalingPolicies.identify(json, version);
        return json;
    }

    static ObjectNode tag(VersionTag tag) {
        return Json.object()
                .put("Name", tag.name())
                .put("Description", tag.description())
                .put("TaggedTime", Json.nanos(tag.taggedAt()));
    }

    /** {@link #stub} without metadata, encoded once for as long as it holds. */
    static JsonNode encodedStub(ClusterState state, JobVersion version) {
        JobId id = version.ref().job();
        long jobIndex = state.stamp(Table.JOB.row(id)).modifyIndex();
        long summaryIndex = state.stamp(Table.JOB_SUMMARY.row(id)).modifyIndex();
        Stub known = STUBS.getIfPresent(version);
        if (known == null || known.jobIndex() != jobIndex || known.summaryIndex() != summaryIndex) {
            known = new Stub(jobIndex, summaryIndex, Json.preEncoded(stub(state, version, false)));
            STUBS.put(version, known);
        }
        return Json.spliced(known.json());
    }

    /** An entry of the list of jobs. */
    static ObjectNode stub(ClusterState state, JobVersion version, boolean withMeta) {
        JobId id = version.ref().job();
        JobSpec spec = version.spec();
        ObjectNode json = Stamps.indexes(state.stamp(Table.JOB.row(id)))
                .put("ID", id.id())
                .put("Namespace", id.namespace())
                .put("Name", spec.name())
                .put("ParentID", parentOf(version))
                .put("NodePool", spec.nodePool())
                .put("Type", spec.type().text())
                .put("Priority", spec.priority())
                .put("Periodic", spec.periodic() != null)
                .put("ParameterizedJob", spec.parameterized() != null && version.isTemplate())
                .put("Stop", version.stopped())
                .put("Status", state.standing(id).status().label())
                .put("StatusDescription", "")
                .put("SubmitTime", Json.nanos(version.submitTime()))
                .put("JobModifyIndex", state.stamp(Table.JOB_SPEC.row(id)).modifyIndex())
                .putNull("Multiregion");
        json.set("Datacenters", Json.textsOrNull(spec.datacenters()));
        json.set("JobSummary", summary(state, id));
        if (withMeta && !spec.meta().isEmpty()) {
            json.set("Meta", Json.texts(spec.meta()));
        }
        return json;
    }

    static ObjectNode summary(ClusterState state, JobId id) {
        JobStanding standing = state.standing(id);
        ObjectNode json = Stamps.indexes(state.stamp(Table.JOB_SUMMARY.row(id)))
                .put("JobID", id.id())
                .put("Namespace", id.namespace());
        json.putObject("Children")
                .put("Pending", standing.children().pending())
                .put("Running", standing.children().running())
                .put("Dead", standing.children().dead());
        return json.set("Summary", Json.object(standing.groups(), StoredJobJson::counts));
    }

    private static ObjectNode counts(GroupSummary group) {
        return Json.object()
                .put("Queued", group.queued())
                .put("Starting", group.starting())
                .put("Running", group.running())
                .put("Complete", group.complete())
                .put("Failed", group.failed())
                .put("Lost", group.lost())
                .put("Unknown", group.unknown());
    }

    private static String parentOf(JobVersion version) {
        Lineage lineage = version.lineage();
        return lineage == null ? "" : lineage.parent().id();
    }
}
