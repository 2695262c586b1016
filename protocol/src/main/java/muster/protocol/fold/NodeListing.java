package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.stream.Stream;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.view.CatalogTables;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Edits one listed node of a draft, and stamps exactly the rows whose reads the edit changes. */
final class NodeListing {
    private final Draft draft;
    private final String key;

    NodeListing(Draft draft, String key) {
        this.draft = draft;
        this.key = key;
    }

    void describe(NodeIdentity identity) {
        ListedNode known = draft.listedNodes.get(key);
        if (known != null && known.identity().equals(identity)) {
            return;
        }
        store(
                known == null
                        ? new ListedNode(identity, TreePMap.empty(), TreePMap.empty())
                        : new ListedNode(identity, known.services(), known.checks()));
        draft.touch(node().row());
        node().services().values().forEach(this::stampInstances);
    }

    /** A node without an entity is listed only while allocations have services on it. */
    void removeIfUnused() {
        if (!draft.catalogNodes.containsKey(key) && node().services().isEmpty()) {
            node().checks().keySet().forEach(id -> setCheck(id, null));
            draft.stamp(node().row(), false);
            draft.listedNodes = draft.listedNodes.minus(key);
            KvProjection.examineSessionsOf(draft, key);
        }
    }

    void setService(String id, @Nullable LocalService service) {
        ListedNode node = node();
        LocalService known = node.services().get(id);
        if (Objects.equals(known, service)) {
            return;
        }
        store(new ListedNode(node.identity(), Draft.set(node.services(), id, service), node.checks()));
        draft.stamp(Table.CATALOG_SERVICE.row(Row.compound(key, id)), service != null);
        if (known != null && (service == null || !service.name().equalsIgnoreCase(known.name()))) {
            index(known, null);
        }
        if (service != null) {
            index(service, new CatalogTables.InstanceRef(key, id));
        }
    }

    void setCheck(String id, @Nullable LocalCheck check) {
        ListedNode node = node();
        LocalCheck known = node.checks().get(id);
        if (Objects.equals(known, check)) {
            return;
        }
        store(new ListedNode(node.identity(), node.services(), Draft.set(node.checks(), id, check)));
        draft.stamp(Table.CATALOG_CHECK.row(Row.compound(key, id)), check != null);
        Stream.of(known, check)
                .filter(Objects::nonNull)
                .map(LocalCheck::serviceId)
                .distinct()
                .flatMap(serviceId -> serviceId.isEmpty()
                        ? node.services().values().stream()
                        : Stream.ofNullable(node.services().get(serviceId)))
                .forEach(service -> draft.touch(Table.SERVICE_HEALTH.row(CatalogNode.keyOf(service.name()))));
        if (known != null && (check == null || check.status() == CheckStatus.CRITICAL)) {
            KvProjection.examineSessionsOf(draft, key);
        }
    }

    private void index(LocalService service, CatalogTables.@Nullable InstanceRef ref) {
        String name = CatalogNode.keyOf(service.name());
        PSortedMap<String, CatalogTables.InstanceRef> instances = Draft.set(
                draft.instancesByService.getOrDefault(name, TreePMap.empty()), Row.compound(key, service.id()), ref);
        draft.instancesByService = Draft.set(draft.instancesByService, name, instances.isEmpty() ? null : instances);
        stampInstances(service);
    }

    private void stampInstances(LocalService service) {
        String name = CatalogNode.keyOf(service.name());
        boolean exists = draft.instancesByService.containsKey(name);
        draft.stamp(Table.SERVICE_INSTANCES.row(name), exists);
        draft.stamp(Table.SERVICE_HEALTH.row(name), exists);
    }

    private ListedNode node() {
        return requireNonNull(draft.listedNodes.get(key));
    }

    private void store(ListedNode node) {
        draft.listedNodes = draft.listedNodes.plus(key, node);
    }
}
