package muster.http.nomad.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.http.nomad.Visible;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The {@code scaling} blocks of groups, as an autoscaler finds them. They are derived from the jobs. */
public final class ScalingPolicies {
    /** An id is a hash, which only a search leads back from. It belongs to one job for good, in whichever state. */
    private static final Cache<String, JobId> OWNERS =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(100_000).build();

    private record Policy(JobVersion job, GroupSpec group) {
        String id() {
            return idOf(job, group);
        }

        ObjectNode json(ClusterState state) {
            return (ObjectNode) StoredJobJson.asSubmitted(state, job)
                    .path("TaskGroups")
                    .path(job.spec().groups().indexOf(group))
                    .path("Scaling");
        }
    }

    private ScalingPolicies() {}

    /** It lasts for as long as the job has a group of that name. */
    private static String idOf(JobVersion job, GroupSpec group) {
        return Ids.derivedFrom(job.ref().incarnation() + "/scaling/" + group.name());
    }

    /** Adds what the cluster assigns to the policies in a job's JSON. Those of a stopped job are off. */
    static void identify(ObjectNode json, JobVersion job) {
        List<GroupSpec> groups = job.spec().groups();
        for (int at = 0; at < groups.size(); at++) {
            if (json.path("TaskGroups").path(at).path("Scaling") instanceof ObjectNode policy) {
                policy.put("ID", idOf(job, groups.get(at)))
                        .put("Enabled", policy.path("Enabled").booleanValue() && !job.stopped())
                        .put("CreateIndex", json.path("CreateIndex").longValue())
                        .put("ModifyIndex", json.path("JobModifyIndex").longValue())
                        .putObject("Target")
                        .put("Namespace", job.spec().namespace())
                        .put("Job", job.spec().id())
                        .put("Group", groups.get(at).name());
            }
        }
    }

    public static Stream<String> idsIn(ClusterState state, Predicate<JobId> jobs) {
        return in(state, "")
                .filter(policy -> jobs.test(policy.job().ref().job()))
                .map(Policy::id)
                .sorted();
    }

    static Optional<JobId> ownerOf(ClusterState state, String id) {
        return find(state, id).map(policy -> policy.job().ref().job());
    }

    private static Optional<Policy> find(ClusterState state, String id) {
        JobId owner = OWNERS.getIfPresent(id);
        Stream<Policy> candidates = owner == null
                ? in(state, "")
                : Stream.ofNullable(state.currentVersion(owner)).flatMap(ScalingPolicies::of);
        for (Iterator<Policy> each = candidates.iterator(); each.hasNext(); ) {
            Policy policy = each.next();
            String itsId = policy.id();
            OWNERS.put(itsId, policy.job().ref().job());
            if (itsId.equals(id)) {
                return Optional.of(policy);
            }
        }
        return Optional.empty();
    }

    private static Stream<Policy> of(JobVersion job) {
        return job.spec().groups().stream()
                .filter(group -> group.scaling() != null)
                .map(group -> new Policy(job, group));
    }

    private static Stream<Policy> in(ClusterState state, String keyPrefix) {
        return state.jobsStartingWith(keyPrefix)
                .map(job -> requireNonNull(job.current()))
                .flatMap(ScalingPolicies::of);
    }

    /** An empty job stands for any, and a type for all that start so. */
    record All(Visible visible, String job, String type, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB_SPEC.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    in(state, visible.spansNamespaces() ? "" : new JobId(visible.namespace(), job).key())
                            .filter(policy -> visible.shows(policy.job().ref().job()))
                            .filter(policy -> job.isEmpty()
                                    || job.equals(policy.job().spec().id()))
                            .filter(policy -> requireNonNull(policy.group().scaling())
                                    .type()
                                    .startsWith(type))
                            .filter(policy -> policy.id().startsWith(listing.prefix())),
                    new Listing.Layout<Policy>(
                            policy -> Listing.Position.of(policy.id()),
                            policy -> policy.json(state).without(List.of("Min", "Max", "Policy")),
                            policy -> policy.json(state)));
        }
    }

    /** With its owner known, only that job's changes wake its reader. */
    record One(String id, @Nullable JobId owner) implements Query {
        static One in(ClusterState state, String id) {
            return new One(id, ownerOf(state, id).orElse(null));
        }

        @Override
        public List<Scope> scopes() {
            return List.of(owner == null ? Table.JOB_SPEC.all() : Table.JOB_SPEC.row(owner));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(find(state, id).orElse(null), "scaling policy", policy -> policy.json(state));
        }
    }
}
