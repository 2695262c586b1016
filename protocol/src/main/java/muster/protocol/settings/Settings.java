package muster.protocol.settings;

import java.util.List;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The state of the entity that holds what operators set for the whole region.
 *
 * @param regions the servers of each other region, as last heard of
 */
public record Settings(
        SchedulerSettings scheduler,
        PSortedMap<String, NodePool> nodePools,
        PSortedMap<String, List<ServerInfo>> regions,
        PSortedMap<String, Namespace> namespaces) {
    public static final Settings DEFAULT =
            new Settings(SchedulerSettings.DEFAULT, TreePMap.empty(), TreePMap.empty(), TreePMap.empty());
    public static final EntityId ENTITY = new EntityId(EntityKind.SETTINGS, "");
    public static final Row SCHEDULER_ROW = Table.SCHEDULER_SETTINGS.row("");
    public static final int MOST_REGIONS = 128;
    public static final int MOST_SERVERS_OF_A_REGION = 64;

    Settings withScheduler(SchedulerSettings changed) {
        return new Settings(changed, nodePools, regions, namespaces);
    }

    Settings withNodePools(PSortedMap<String, NodePool> changed) {
        return new Settings(scheduler, changed, regions, namespaces);
    }

    Settings withRegions(PSortedMap<String, List<ServerInfo>> changed) {
        return new Settings(scheduler, nodePools, changed, namespaces);
    }

    Settings withNamespaces(PSortedMap<String, Namespace> changed) {
        return new Settings(scheduler, nodePools, regions, changed);
    }

    /** Those that an operator has described, and the default one. */
    public PSortedMap<String, Namespace> allNamespaces() {
        return namespaces.containsKey(Namespace.DEFAULT.name())
                ? namespaces
                : namespaces.plus(Namespace.DEFAULT.name(), Namespace.DEFAULT);
    }

    /** Whether the thing in one of this entity's rows exists. */
    public boolean has(Row row) {
        return switch (row.table()) {
            case NODE_POOL -> nodePools.containsKey(row.key());
            case NAMESPACE -> namespaces.containsKey(row.key());
            default -> true;
        };
    }
}
