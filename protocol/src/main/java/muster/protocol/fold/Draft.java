package muster.protocol.fold;

import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import muster.protocol.acl.Access;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.JobService;
import muster.protocol.catalog.ListedNode;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Entry;
import muster.protocol.kv.KvStore;
import muster.protocol.node.Node;
import muster.protocol.row.MapDraft;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.StampsDraft;
import muster.protocol.row.Table;
import muster.protocol.row.TableStamps;
import muster.protocol.settings.Settings;
import muster.protocol.userevent.UserEvents;
import muster.protocol.variable.Variable;
import muster.protocol.view.AllocationRef;
import muster.protocol.view.Attention;
import muster.protocol.view.CatalogTables;
import muster.protocol.view.ClusterState;
import muster.protocol.view.DeploymentRef;
import muster.protocol.view.EvaluationRef;
import muster.protocol.view.JobStanding;
import muster.protocol.view.JobTables;
import muster.protocol.view.KvTables;
import muster.protocol.view.NodeTables;
import muster.protocol.watch.Watch;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** A {@link ClusterState} taken apart while entries are folded into it. The fields mean what they mean there. */
final class Draft {
    long index;
    Instant time;
    final MapDraft<String, Job> jobs;
    final MapDraft<String, JobStanding> standings;
    final MapDraft<String, EvaluationRef> evaluations;
    final MapDraft<String, DeploymentRef> deployments;
    PSortedMap<String, Attention> attention;
    PSortedMap<String, JobId> everyNodeJobs;
    PSortedMap<String, JobId> periodicJobs;
    final MapDraft<String, Node> nodes;
    final MapDraft<String, AllocationRef> allocations;
    final MapDraft<String, PSortedMap<String, String>> allocationsByJob;
    final MapDraft<String, Integer> versionUsers;
    PSortedMap<String, JobVersion> retainedVersions;
    long capacityIndex;
    PSortedMap<String, Watch> watches;
    PSortedMap<String, Variable> variables;
    Settings settings;
    LedgerDraft ledger;

    @Nullable
    Access access;

    KvStore kv;
    PSortedMap<String, KvTables.Doom> doomedSessions;
    PSortedMap<String, String> sessionsByNode;
    UserEvents userEvents;
    PSortedMap<String, CatalogNode> catalogNodes;
    PSortedMap<String, ListedNode> listedNodes;
    PSortedMap<String, PSortedMap<String, CatalogTables.InstanceRef>> instancesByService;
    PSortedMap<String, List<JobService>> servicesByAllocation;
    PSortedMap<String, JobService> nomadServices;

    private final PSortedMap<Table, TableStamps> earlierStamps;
    private final Map<Table, StampsDraft> changedStamps = new EnumMap<>(Table.class);
    private final Consumer<Row> touched;
    private Stamp fresh = Stamp.ABSENT;

    Draft(ClusterState state, Consumer<Row> touched) {
        this.touched = touched;
        index = state.index();
        time = state.time();
        jobs = new MapDraft<>(state.jobs().entities());
        standings = new MapDraft<>(state.jobs().standings());
        evaluations = new MapDraft<>(state.jobs().evaluations());
        deployments = new MapDraft<>(state.jobs().deployments());
        attention = state.jobs().attention();
        everyNodeJobs = state.jobs().everyNodeJobs();
        periodicJobs = state.jobs().periodicJobs();
        nodes = new MapDraft<>(state.nodes().entities());
        allocations = new MapDraft<>(state.nodes().allocations());
        allocationsByJob = new MapDraft<>(state.nodes().byJob());
        versionUsers = new MapDraft<>(state.nodes().versionUsers());
        retainedVersions = state.nodes().retainedVersions();
        capacityIndex = state.nodes().capacityIndex();
        watches = state.watches();
        variables = state.variables();
        settings = state.settings();
        earlierStamps = state.stamps();
        ledger = new LedgerDraft(state.ledger());
        access = state.acl();
        kv = state.kv().store();
        doomedSessions = state.kv().doomed();
        sessionsByNode = state.kv().sessionsByNode();
        userEvents = state.userEvents();
        catalogNodes = state.catalog().entities();
        listedNodes = state.catalog().nodes();
        instancesByService = state.catalog().byService();
        servicesByAllocation = state.catalog().byAllocation();
        nomadServices = state.catalog().nomadServices();
    }

    ClusterState build() {
        PSortedMap<Table, TableStamps> stamps = earlierStamps;
        for (Map.Entry<Table, StampsDraft> table : changedStamps.entrySet()) {
            stamps = stamps.plus(table.getKey(), table.getValue().build());
        }
        return new ClusterState(
                index,
                time,
                new JobTables(
                        jobs.build(),
                        standings.build(),
                        evaluations.build(),
                        deployments.build(),
                        attention,
                        everyNodeJobs,
                        periodicJobs),
                new NodeTables(
                        nodes.build(),
                        allocations.build(),
                        allocationsByJob.build(),
                        versionUsers.build(),
                        retainedVersions,
                        capacityIndex),
                watches,
                variables,
                settings,
                stamps,
                ledger.build(),
                new KvTables(kv, doomedSessions, sessionsByNode),
                userEvents,
                new CatalogTables(catalogNodes, listedNodes, instancesByService, servicesByAllocation, nomadServices),
                access);
    }

    /** Puts the value, or removes the key if there is none. */
    static <V> PSortedMap<String, V> set(PSortedMap<String, V> map, String key, @Nullable V value) {
        return value == null ? map.minus(key) : map.plus(key, value);
    }

    void advanceTo(Entry entry) {
        if (entry.index() != index + 1) {
            throw new IllegalArgumentException("entry %d cannot follow entry %d".formatted(entry.index(), index));
        }
        index = entry.index();
        time = entry.time();
        fresh = new Stamp(index, index, time, time);
    }

    void touch(Row row) {
        stamp(row, true);
    }

    void stamp(Row row, boolean exists) {
        if (exists) {
            changing(row.table()).touch(row.key(), fresh);
            touched.accept(row);
        } else if (stampOf(row) != null) {
            changing(row.table()).remove(row, index);
            touched.accept(row);
        }
    }

    void replaceStamps(Table table, TableStamps stamps) {
        changedStamps.put(table, new StampsDraft(stamps));
    }

    long modifyIndex(Row row) {
        Stamp stamp = stampOf(row);
        return stamp == null ? 0 : stamp.modifyIndex();
    }

    private @Nullable Stamp stampOf(Row row) {
        StampsDraft changed = changedStamps.get(row.table());
        return changed != null
                ? changed.get(row.key())
                : earlierStamps
                        .getOrDefault(row.table(), TableStamps.EMPTY)
                        .rows()
                        .get(row.key());
    }

    private StampsDraft changing(Table table) {
        StampsDraft changed = changedStamps.get(table);
        if (changed == null) {
            changed = new StampsDraft(earlierStamps.getOrDefault(table, TableStamps.EMPTY));
            changedStamps.put(table, changed);
        }
        return changed;
    }

    @Nullable
    JobVersion currentVersion(String jobKey) {
        Job job = jobs.get(jobKey);
        return job == null ? null : job.current();
    }

    /** Notes that the job needs an evaluation because of the entry being folded. */
    void callAttention(String jobKey, Trigger trigger, @Nullable String nodeId) {
        Attention earlier = attention.get(jobKey);
        attention = attention.plus(
                jobKey,
                earlier == null
                        ? new Attention(trigger, index, index, nodeId)
                        : new Attention(earlier.trigger(), index, earlier.cause(), earlier.nodeId()));
    }
}
