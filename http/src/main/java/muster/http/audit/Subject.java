package muster.http.audit;

import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import muster.http.watch.WatchRights;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.DesiredStatus;
import muster.protocol.catalog.ListedNode;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.job.JobId;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.view.JobStatus;
import org.jspecify.annotations.Nullable;

/** The kinds of thing that a diff compares, in the order in which it lists them. */
enum Subject {
    JOB(Table.JOB),
    DEPLOYMENT(Table.DEPLOYMENT),
    ALLOCATION(Table.ALLOCATION),
    NODE(Table.NODE),
    NODE_POOL(Table.NODE_POOL),
    NAMESPACE(Table.NAMESPACE),
    SCHEDULER(Table.SCHEDULER_SETTINGS),
    VARIABLE(Table.VARIABLE),
    KEY(Table.KEY),
    SESSION(Table.SESSION),
    SERVICE(Table.CATALOG_SERVICE),
    CHECK(Table.CATALOG_CHECK),
    WATCH(Table.WATCH),
    POLICY(Table.ACL_POLICY),
    ROLE(Table.ACL_ROLE),
    TOKEN(Table.ACL_TOKEN);

    /**
     * One thing at one moment.
     *
     * @param traits a record whose components are compared
     */
    record Portrait(String namespace, String id, String name, Record traits, Predicate<Permissions> readable) {}

    record JobTraits(int version, JobStatus status, boolean stop, boolean stable) {}

    record DeploymentTraits(int jobVersion, DeploymentStatus status, String description) {}

    record AllocationTraits(
            String node,
            int jobVersion,
            DesiredStatus desiredStatus,
            ClientStatus clientStatus,
            @Nullable Boolean healthy,
            int restarts) {}

    record NodeTraits(
            NodeStatus status,
            boolean eligible,
            boolean draining,
            String datacenter,
            String nodePool,
            String nodeClass,
            Capacity capacity,
            SortedMap<String, String> meta) {}

    private final Table table;

    Subject(Table table) {
        this.table = table;
    }

    Table table() {
        return table;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Empty if the row of this subject's table does not exist. */
    Optional<Portrait> portray(ClusterState state, String key) {
        return switch (this) {
            case JOB -> job(state, JobId.fromKey(key));
            case DEPLOYMENT ->
                Optional.ofNullable(state.deployment(key))
                        .map(it -> ofJob(
                                it.job(),
                                key,
                                it.job().id(),
                                new DeploymentTraits(it.version().number(), it.status(), it.description())));
            case ALLOCATION -> allocation(state, key);
            case NODE -> node(state, key);
            case NODE_POOL ->
                plain(key, state.settings().nodePools().get(key), may -> may.allows(Realm.NODE_POOL, key, READ));
            case NAMESPACE -> plain(key, state.settings().allNamespaces().get(key), may -> may.seesNamespace(key));
            case SCHEDULER ->
                plain("configuration", state.settings().scheduler(), may -> may.allows(Realm.OPERATOR, READ));
            case VARIABLE ->
                Optional.ofNullable(state.variables().get(key))
                        .map(it -> new Portrait(
                                it.namespace(),
                                it.path(),
                                "",
                                it,
                                may -> may.onVariable(it.namespace(), it.path(), LIST)));
            case KEY -> plain(key, state.kv().store().entries().get(key), may -> may.allows(Realm.KEY, key, READ));
            case SESSION ->
                Optional.ofNullable(state.kv().store().sessions().get(key))
                        .map(it -> new Portrait(
                                "", key, it.name(), it, may -> may.allows(Realm.SESSION, it.node(), READ)));
            case SERVICE, CHECK -> listed(state, List.of(key.split("\0", 2)));
            case WATCH ->
                Optional.ofNullable(state.watches().get(key))
                        .flatMap(it -> plain(
                                key,
                                it.definition(),
                                may -> WatchRights.reads(may, it.definition().target())));
            case POLICY -> plain(key, state.access().policies().get(key), Permissions::isManagement);
            case ROLE -> plain(key, state.access().roles().get(key), Permissions::isManagement);
            case TOKEN ->
                Optional.ofNullable(state.access().tokens().get(key))
                        .map(it -> new Portrait("", key, it.name(), it, Permissions::isManagement));
        };
    }

    private static Optional<Portrait> plain(String id, @Nullable Record traits, Predicate<Permissions> readable) {
        return traits == null ? Optional.empty() : Optional.of(new Portrait("", id, "", traits, readable));
    }

    private static Portrait ofJob(JobId job, String id, String name, Record traits) {
        return new Portrait(job.namespace(), id, name, traits, may -> may.inNamespace(job.namespace(), READ_JOB));
    }

    private static Optional<Portrait> job(ClusterState state, JobId id) {
        return Optional.ofNullable(state.currentVersion(id))
                .map(version -> new JobTraits(
                        version.number(), state.standing(id).status(), version.stopped(), version.stable()))
                .map(traits -> ofJob(id, id.id(), "", traits));
    }

    private static Optional<Portrait> allocation(ClusterState state, String id) {
        return Optional.ofNullable(state.allocation(id)).map(it -> {
            Why.Gist gist = Why.Gist.of(it.report());
            String node = Optional.ofNullable(state.node(it.nodeId()))
                    .map(host -> host.info().name())
                    .orElse(it.nodeId());
            return ofJob(
                    it.job(),
                    id,
                    it.name(),
                    new AllocationTraits(
                            node,
                            it.version().number(),
                            it.desire().status(),
                            gist.status(),
                            gist.healthy(),
                            gist.restarts()));
        });
    }

    private static Optional<Portrait> node(ClusterState state, String id) {
        return Optional.ofNullable(state.node(id))
                .map(it -> new Portrait(
                        "",
                        id,
                        it.info().name(),
                        new NodeTraits(
                                it.status(),
                                it.maintenance().eligible(),
                                it.maintenance().drain() != null,
                                it.info().datacenter(),
                                it.info().nodePool(),
                                it.info().nodeClass(),
                                it.info().usable(),
                                it.info().meta()),
                        may -> may.allows(Realm.NODE, READ)));
    }

    private Optional<Portrait> listed(ClusterState state, List<String> nodeAndId) {
        ListedNode node = state.catalog().nodes().get(nodeAndId.get(0));
        if (node == null) {
            return Optional.empty();
        }
        String id = String.join("/", nodeAndId);
        if (this == SERVICE) {
            return Optional.ofNullable(node.services().get(nodeAndId.get(1)))
                    .map(it -> new Portrait("", id, it.name(), it, seeing(node, it.name())));
        }
        return Optional.ofNullable(node.checks().get(nodeAndId.get(1))).map(it -> {
            String service = Optional.ofNullable(node.services().get(it.serviceId()))
                    .map(checked -> checked.name())
                    .orElse("");
            return new Portrait("", id, it.name(), it, seeing(node, service));
        });
    }

    private static Predicate<Permissions> seeing(ListedNode node, String service) {
        return may -> may.allows(Realm.NODE, node.key(), READ)
                && (service.isEmpty() || may.allows(Realm.SERVICE, service, READ));
    }
}
