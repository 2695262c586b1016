package muster.protocol.view;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.protocol.acl.Access;
import muster.protocol.allocation.Allocation;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.RolloutProgress;
import muster.protocol.entity.EntityId;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.node.Node;
import muster.protocol.row.Ranges;
import muster.protocol.row.Row;
import muster.protocol.row.Scope;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.row.TableStamps;
import muster.protocol.settings.Settings;
import muster.protocol.userevent.UserEvents;
import muster.protocol.variable.Variable;
import muster.protocol.watch.Watch;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Everything that the journal says up to one index. It is immutable, so holding one is a snapshot.
 *
 * @param time the time of the entry at {@code index}
 * @param variables keyed by {@link Variable#key()}
 * @param acl null until its first event; {@link #access()} is the way to read it
 */
public record ClusterState(
        long index,
        Instant time,
        JobTables jobs,
        NodeTables nodes,
        PSortedMap<String, Watch> watches,
        PSortedMap<String, Variable> variables,
        Settings settings,
        PSortedMap<Table, TableStamps> stamps,
        Ledger ledger,
        KvTables kv,
        UserEvents userEvents,
        CatalogTables catalog,
        @Nullable Access acl) {

    public static final ClusterState EMPTY = new ClusterState(
            0,
            Instant.EPOCH,
            JobTables.EMPTY,
            NodeTables.EMPTY,
            TreePMap.empty(),
            TreePMap.empty(),
            Settings.DEFAULT,
            TreePMap.empty(),
            Ledger.EMPTY,
            KvTables.EMPTY,
            UserEvents.NONE,
            CatalogTables.EMPTY,
            null);

    /** The state of an entity of any kind, or null if it is absent. */
    public @Nullable Object entity(EntityId id) {
        return switch (id.kind()) {
            case CLUSTER -> ledger.leadership();
            case JOB -> jobs.entities().get(id.key());
            case NODE -> nodes.entities().get(id.key());
            case WATCH -> watches.get(id.key());
            case VARIABLE -> variables.get(id.key());
            case SETTINGS -> settings;
            case ACL -> acl;
            case KV -> kv.store();
            case EVENTS -> userEvents;
            case CATALOG -> catalog.entities().get(id.key());
        };
    }

    public Access access() {
        return acl == null ? Access.EMPTY : acl;
    }

    public @Nullable Job job(JobId id) {
        return jobs.entities().get(id.key());
    }

    /** Null if the job does not exist or was purged. */
    public @Nullable JobVersion currentVersion(JobId id) {
        Job job = job(id);
        return job == null ? null : job.current();
    }

    public JobStanding standing(JobId id) {
        return jobs.standings().getOrDefault(id.key(), JobStanding.NEW);
    }

    /** The jobs that are not purged and whose keys start so, in the order of their keys. */
    public Stream<Job> jobsStartingWith(String keyPrefix) {
        return Ranges.startingWith(jobs.entities(), keyPrefix).values().stream()
                .filter(job -> !job.versions().isEmpty());
    }

    public @Nullable JobVersion version(VersionRef ref) {
        Job job = job(ref.job());
        JobVersion version = job == null ? null : job.version(ref);
        return version != null ? version : nodes.retainedVersions().get(ref.key());
    }

    /** A version stays for as long as an allocation names it. */
    public JobVersion versionOf(Allocation allocation) {
        return requireNonNull(version(allocation.version()));
    }

    public @Nullable Evaluation evaluation(String id) {
        EvaluationRef ref = jobs.evaluations().get(id);
        return ref == null ? null : requireNonNull(job(ref.job())).evaluations().get(id);
    }

    public @Nullable Deployment deployment(String id) {
        DeploymentRef ref = jobs.deployments().get(id);
        return ref == null ? null : requireNonNull(job(ref.job())).deployments().get(id);
    }

    public RolloutProgress progress(String deploymentId, String group) {
        DeploymentRef ref = jobs.deployments().get(deploymentId);
        return ref == null ? RolloutProgress.NONE : ref.of(group);
    }

    public @Nullable Node node(String id) {
        return nodes.entities().get(id);
    }

    public @Nullable Allocation allocation(String id) {
        AllocationRef ref = nodes.allocations().get(id);
        return ref == null ? null : allocationOn(ref.nodeId(), id);
    }

    /** The identifier of the allocation that replaced this one. */
    public @Nullable String nextAllocation(String id) {
        AllocationRef ref = nodes.allocations().get(id);
        return ref == null ? null : ref.next();
    }

    /** The allocations of every incarnation of the job, in the order of their identifiers. */
    public List<Allocation> allocationsOf(JobId id) {
        List<Allocation> found = new ArrayList<>();
        nodes.byJob()
                .getOrDefault(id.key(), TreePMap.empty())
                .forEach((allocationId, nodeId) -> found.add(allocationOn(nodeId, allocationId)));
        return found;
    }

    private Allocation allocationOn(String nodeId, String id) {
        return requireNonNull(requireNonNull(node(nodeId)).allocations().get(id));
    }

    public Stamp stamp(Row row) {
        return stampsOf(row.table()).rows().getOrDefault(row.key(), Stamp.ABSENT);
    }

    /** The index of a result that depends on these rows. It never goes back, and is at least 1. */
    public long indexOf(Scope scope) {
        return Math.max(1, stampsOf(scope.table()).indexOf(scope));
    }

    public TableStamps stampsOf(Table table) {
        return stamps.getOrDefault(table, TableStamps.EMPTY);
    }

    @Override
    public String toString() {
        return "ClusterState[index=" + index + "]";
    }
}
