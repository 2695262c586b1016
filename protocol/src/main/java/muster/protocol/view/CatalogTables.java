package muster.protocol.view;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.JobService;
import muster.protocol.catalog.ListedNode;
import muster.protocol.kv.Session;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The catalog entities, and the catalog as it is read. Nodes are keyed by {@link CatalogNode#keyOf}.
 *
 * @param byService for each service's key, where its instances are
 * @param byAllocation the services of each allocation that has any
 * @param nomadServices those of Nomad's provider, by {@link JobService#key()}
 */
public record CatalogTables(
        PSortedMap<String, CatalogNode> entities,
        PSortedMap<String, ListedNode> nodes,
        PSortedMap<String, PSortedMap<String, InstanceRef>> byService,
        PSortedMap<String, List<JobService>> byAllocation,
        PSortedMap<String, JobService> nomadServices) {
    static final CatalogTables EMPTY =
            new CatalogTables(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    /** Where to find an instance of a service. */
    public record InstanceRef(String nodeKey, String serviceId) {}

    public @Nullable ListedNode node(String name) {
        return nodes.get(CatalogNode.keyOf(name));
    }

    /** In the order of their nodes' names, then of their identifiers. */
    public Stream<Instance> instancesOf(String service) {
        return byService.getOrDefault(CatalogNode.keyOf(service), TreePMap.empty()).values().stream()
                .map(ref -> {
                    ListedNode node = requireNonNull(nodes.get(ref.nodeKey()));
                    return new Instance(node, requireNonNull(node.services().get(ref.serviceId())));
                });
    }

    /** Whether another agent, which is alive, has this one's name. The two would undo each other's registrations. */
    public boolean isNameTaken(AgentNode agent) {
        CatalogNode holder = entities.get(CatalogNode.keyOf(agent.name()));
        if (holder == null
                || !holder.membership().agent()
                || !requireNonNull(node(agent.name())).isAlive()) {
            return false;
        }
        return holder.membership().server() != null
                ? !agent.server()
                : !holder.membership().clientId().isEmpty()
                        && !holder.identity().id().equals(agent.id());
    }

    /** Why a session cannot live, or null if its node and checks are well. */
    public @Nullable String objectionTo(Session session) {
        return objectionTo(session, node(session.node()));
    }

    public static @Nullable String objectionTo(Session session, @Nullable ListedNode node) {
        if (node == null) {
            return "node \"%s\" is not in the catalog".formatted(session.node());
        }
        for (String id : session.checks()) {
            LocalCheck check = node.checks().get(id);
            if (check == null || check.status() == CheckStatus.CRITICAL) {
                return "check \"%s\" of node \"%s\" is %s"
                        .formatted(id, session.node(), check == null ? "missing" : "critical");
            }
        }
        return null;
    }
}
