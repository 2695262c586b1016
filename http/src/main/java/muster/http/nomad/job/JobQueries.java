package muster.http.nomad.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.http.job.JobDiffJson;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobSource;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionTag;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.diff.JobDiff;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The reads of jobs. */
public final class JobQueries {
    public static final Lookup<JobVersion> ONE =
            new Lookup<>(Table.JOB, "job", JobQueries::current, StoredJobJson::current);

    static final Lookup<JobVersion> SUMMARY = new Lookup<>(
            Table.JOB_SUMMARY,
            "job",
            JobQueries::current,
            (state, job) -> StoredJobJson.summary(state, job.ref().job()));

    private JobQueries() {}

    record Actions(JobId job) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(state.currentVersion(job), "job", version -> actions(version.spec()));
        }
    }

    private static JsonNode actions(JobSpec job) {
        List<ObjectNode> all = new ArrayList<>();
        for (GroupSpec group : job.groups()) {
            for (TaskSpec task : group.tasks()) {
                task.actions()
                        .forEach(action -> all.add(Json.object()
                                .put("Name", action.name())
                                .put("Command", action.command())
                                .put("TaskName", task.name())
                                .put("TaskGroupName", group.name())
                                .set("Args", Json.listOrNull(action.args(), TextNode::valueOf))));
            }
        }
        return Json.array(all, action -> action);
    }

    private static @Nullable JobVersion current(ClusterState state, String key) {
        return state.currentVersion(JobId.fromKey(key));
    }

    /** The jobs of one node pool, or of any if {@code pool} is empty. */
    public record All(Visible visible, String pool, Listing listing, boolean withMeta) implements Query {
        public static All in(String namespace) {
            return new All(Visible.only(namespace), "", Listing.ALL, false);
        }

        private String keyPrefix() {
            return visible.spansNamespaces() ? "" : new JobId(visible.namespace(), listing.prefix()).key();
        }

        @Override
        public List<Scope> scopes() {
            // A whole table's index is known without a scan.
            String prefix = listing.prefix().isEmpty() ? "" : keyPrefix();
            return List.of(Table.JOB.startingWith(prefix), Table.JOB_SUMMARY.startingWith(prefix));
        }

        @Override
        public Answer answer(ClusterState state) {
            Stream<JobVersion> jobs = listing.onwardIn(state.jobs().entities(), keyPrefix())
                    .filter(job -> job.current() != null
                            && visible.shows(job.id())
                            && job.id().id().startsWith(listing.prefix()))
                    .map(job -> requireNonNull(job.current()))
                    .filter(job -> pool.isEmpty() || pool.equals(job.spec().nodePool()));
            return listing.pageInOrder(
                    jobs,
                    new Listing.Layout<JobVersion>(
                            job -> Listing.Position.of(job.ref().job().key()),
                            job -> withMeta
                                    ? StoredJobJson.stub(state, job, true)
                                    : StoredJobJson.encodedStub(state, job),
                            job -> StoredJobJson.stub(state, job, false).setAll(StoredJobJson.current(state, job))));
        }
    }

    /** Each version's diff is against the one before it, unless one base is named by number or by tag. */
    record Versions(JobId job, boolean withDiffs, @Nullable Long baseNumber, String baseTag) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            List<JobVersion> newestFirst = List.copyOf(
                    Job.orEmpty(state.job(job), job).versions().descendingMap().values());
            if (newestFirst.isEmpty()) {
                return Answer.absent("job versions");
            }
            ObjectNode json = Reads.envelope(indexIn(state));
            json.set("Versions", Json.array(newestFirst, version -> StoredJobJson.version(state, version)));
            if (baseNumber == null && baseTag.isEmpty()) {
                List<Integer> pairs = IntStream.range(1, withDiffs ? newestFirst.size() : 0)
                        .boxed()
                        .toList();
                return Answer.of(json.set(
                        "Diffs", Json.listOrNull(pairs, i -> diff(newestFirst.get(i), newestFirst.get(i - 1)))));
            }
            JobVersion base =
                    newestFirst.stream().filter(this::isBase).findFirst().orElse(null);
            return Answer.of(
                    base,
                    "the version to compare with was",
                    found -> json.set("Diffs", Json.array(newestFirst, version -> diff(found, version))));
        }

        private boolean isBase(JobVersion version) {
            VersionTag tag = version.tag();
            return baseNumber != null
                    ? baseNumber == version.number()
                    : tag != null && tag.name().equals(baseTag);
        }

        private static JsonNode diff(JobVersion before, JobVersion after) {
            return JobDiffJson.write(JobDiff.between(before.spec(), after.spec(), true)
                    .withFlag("Stop", before.stopped(), after.stopped()));
        }
    }

    /** The text from which a version was parsed. */
    record Submitted(JobId job, int number) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB_SPEC.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            JobVersion version = Job.orEmpty(state.job(job), job).versions().get(number);
            JobSource source = version == null ? null : version.source();
            if (version == null || source == null) {
                return Answer.absent("job source");
            }
            return Answer.of(Json.object()
                    .put("JobID", job.id())
                    .put("Namespace", job.namespace())
                    .put("Version", number)
                    .put("JobModifyIndex", state.stamp(version.ref().row()).createIndex())
                    .put("Source", source.text())
                    .put("Format", source.format())
                    .put("Variables", source.variables())
                    .set("VariableFlags", Json.textsOrNull(source.variableFlags())));
        }
    }
}
