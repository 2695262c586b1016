package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.allocation.Allocation;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.JobService;
import muster.protocol.catalog.Membership;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.entity.Event;
import muster.protocol.job.Job;
import muster.protocol.node.Node;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Derives the catalog as it is read from catalog entities, from nodes' liveness and from allocations. */
final class CatalogProjection {
    private static final String ALIVE = "Agent alive and reachable";
    private static final String SILENT = "Agent not live or unreachable";

    private CatalogProjection() {}

    static boolean apply(Draft draft, String key, Event<?> event, List<Row> rows) {
        CatalogNode node = (CatalogNode) event.evolveAny(draft.catalogNodes.get(key));
        draft.catalogNodes = Draft.set(draft.catalogNodes, key, node);
        NodeListing listing = new NodeListing(draft, key);
        if (node == null) {
            listing.setService(CatalogNode.SERVER_SERVICE, null);
            listing.removeIfUnused();
            return false;
        }
        for (Row row : rows) {
            if (row.table() == Table.CATALOG_NODE) {
                listing.describe(node.identity());
                listing.setService(CatalogNode.SERVER_SERVICE, serviceOf(node, CatalogNode.SERVER_SERVICE));
                listing.setCheck(CatalogNode.LIVENESS_CHECK, checkOf(draft, node, CatalogNode.LIVENESS_CHECK));
                continue;
            }
            String id = row.key().substring(Row.compound(key, "").length());
            if (row.table() == Table.CATALOG_SERVICE) {
                listing.setService(id, serviceOf(node, id));
            } else {
                listing.setCheck(id, checkOf(draft, node, id));
            }
        }
        return true;
    }

    /** To be called when a client's node has come, gone, or changed its status. */
    static void clientChanged(Draft draft, NodeInfo client) {
        String key = CatalogNode.keyOf(client.name());
        CatalogNode node = draft.catalogNodes.get(key);
        if (node != null) {
            new NodeListing(draft, key)
                    .setCheck(CatalogNode.LIVENESS_CHECK, checkOf(draft, node, CatalogNode.LIVENESS_CHECK));
        } else if (draft.listedNodes.containsKey(key)) {
            new NodeListing(draft, key).setCheck(CatalogNode.LIVENESS_CHECK, liveness(isReady(draft, client.id())));
        }
    }

    /** To be called when an allocation has changed or gone, or has been promoted. */
    static void allocationChanged(Draft draft, String id, @Nullable Allocation allocation) {
        List<JobService> before = draft.servicesByAllocation.getOrDefault(id, List.of());
        List<JobService> after = allocation == null || !allocation.isLive() ? List.of() : servicesOf(draft, allocation);
        if (before.equals(after)) {
            return;
        }
        draft.servicesByAllocation = Draft.set(draft.servicesByAllocation, id, after.isEmpty() ? null : after);
        before.forEach(old -> withdraw(draft, old, after));
        after.forEach(service -> publish(draft, service));
    }

    private static List<JobService> servicesOf(Draft draft, Allocation allocation) {
        if (allocation.report().services().isEmpty()) {
            return List.of();
        }
        NodeInfo node = requireNonNull(draft.nodes.get(allocation.nodeId())).info();
        boolean canary = isCanary(draft, allocation);
        return allocation.report().services().stream()
                .map(service -> new JobService(
                        !service.provider().equals("nomad"),
                        allocation.job(),
                        allocation.id(),
                        node.id(),
                        CatalogNode.keyOf(node.name()),
                        node.datacenter(),
                        service.registered(canary),
                        service.checks()))
                .toList();
    }

    private static boolean isCanary(Draft draft, Allocation allocation) {
        String deploymentId = allocation.assignment().deploymentId();
        Job job = draft.jobs.get(allocation.job().key());
        Deployment deployment =
                job == null || deploymentId == null ? null : job.deployments().get(deploymentId);
        GroupRollout rollout = deployment == null ? null : deployment.groups().get(allocation.group());
        return allocation.assignment().canary() && rollout != null && !rollout.promoted();
    }

    /** Removes what none of the {@code successors} replaces, so that the rest keeps its create index. */
    private static void withdraw(Draft draft, JobService old, List<JobService> successors) {
        JobService successor = successors.stream()
                .filter(next -> next.inCatalog() == old.inCatalog()
                        && next.key().equals(old.key())
                        && next.nodeKey().equals(old.nodeKey()))
                .findFirst()
                .orElse(null);
        if (!old.inCatalog()) {
            if (successor == null) {
                draft.nomadServices = draft.nomadServices.minus(old.key());
                draft.stamp(Table.NOMAD_SERVICE.row(old.key()), false);
            }
            return;
        }
        if (!draft.listedNodes.containsKey(old.nodeKey())) {
            return;
        }
        NodeListing listing = new NodeListing(draft, old.nodeKey());
        for (LocalCheck check : old.checks()) {
            if (successor == null
                    || successor.checks().stream().noneMatch(next -> next.id().equals(check.id()))) {
                listing.setCheck(check.id(), null);
            }
        }
        if (successor == null) {
            listing.setService(old.service().id(), null);
            listing.removeIfUnused();
        }
    }

    private static void publish(Draft draft, JobService service) {
        if (!service.inCatalog()) {
            JobService known = draft.nomadServices.get(service.key());
            draft.nomadServices = draft.nomadServices.plus(service.key(), service);
            // Nomad's routes do not show checks.
            if (known == null
                    || !known.service().equals(service.service())
                    || !known.datacenter().equals(service.datacenter())) {
                draft.touch(Table.NOMAD_SERVICE.row(service.key()));
            }
            return;
        }
        NodeListing listing = new NodeListing(draft, service.nodeKey());
        if (!draft.listedNodes.containsKey(service.nodeKey())) {
            NodeInfo client = requireNonNull(draft.nodes.get(service.nodeId())).info();
            listing.describe(NodeIdentity.ofAgent(
                    client.name(), client.id(), client.network().address(), TreePMap.empty()));
            listing.setCheck(CatalogNode.LIVENESS_CHECK, liveness(isReady(draft, client.id())));
        }
        listing.setService(service.service().id(), service.service());
        service.checks().forEach(check -> listing.setCheck(check.id(), check));
    }

    private static @Nullable LocalService serviceOf(CatalogNode node, String id) {
        Membership.Server server = node.membership().server();
        if (server == null || !id.equals(CatalogNode.SERVER_SERVICE)) {
            return node.services().get(id);
        }
        return new LocalService(
                id,
                id,
                List.of(),
                "",
                server.rpcPort(),
                TreePMap.singleton("version", server.version()),
                TreePMap.empty(),
                LocalService.Weights.DEFAULT,
                false);
    }

    private static @Nullable LocalCheck checkOf(Draft draft, CatalogNode node, String id) {
        Membership membership = node.membership();
        if (!membership.agent() || !id.equals(CatalogNode.LIVENESS_CHECK)) {
            return node.checks().get(id);
        }
        Membership.Server server = membership.server();
        return liveness(
                server != null
                        ? server.alive()
                        : membership.clientId().isEmpty() || isReady(draft, membership.clientId()));
    }

    private static boolean isReady(Draft draft, String clientId) {
        Node client = draft.nodes.get(clientId);
        return client != null && client.status() == NodeStatus.READY;
    }

    private static LocalCheck liveness(boolean alive) {
        return new LocalCheck(
                CatalogNode.LIVENESS_CHECK,
                "Serf Health Status",
                "",
                "",
                "",
                alive ? CheckStatus.PASSING : CheckStatus.CRITICAL,
                alive ? ALIVE : SILENT);
    }
}
