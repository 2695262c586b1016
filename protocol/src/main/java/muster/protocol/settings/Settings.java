package muster.protocol.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The state of the entity that holds what operators set for the whole region.
 *
 * @param rootKeys null until the first; {@link #keyring()} is the way to read it
 * @param regions the servers of each other region, as last heard of
 */
public record Settings(
        SchedulerSettings scheduler,
        PSortedMap<String, NodePool> nodePools,
        PSortedMap<String, List<ServerInfo>> regions,
        PSortedMap<String, Namespace> namespaces,
        @Nullable Keyring rootKeys) {
    public static final Settings DEFAULT =
            new Settings(SchedulerSettings.DEFAULT, TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), null);
    public static final EntityId ENTITY = new EntityId(EntityKind.SETTINGS, "");
    public static final Row SCHEDULER_ROW = Table.SCHEDULER_SETTINGS.row("");
    public static final int MOST_REGIONS = 128;
    public static final int MOST_SERVERS_OF_A_REGION = 64;

    Settings withScheduler(SchedulerSettings changed) {
        return new Settings(changed, nodePools, regions, namespaces, rootKeys);
    }

    Settings withNodePools(PSortedMap<String, NodePool> changed) {
        return new Settings(scheduler, changed, regions, namespaces, rootKeys);
    }

    Settings withRegions(PSortedMap<String, List<ServerInfo>> changed) {
        return new Settings(scheduler, nodePools, changed, namespaces, rootKeys);
    }

    Settings withNamespaces(PSortedMap<String, Namespace> changed) {
        return new Settings(scheduler, nodePools, regions, changed, rootKeys);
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

    public Keyring keyring() {
        return requireNonNullElse(rootKeys, Keyring.EMPTY);
    }

    Settings withKeyring(Keyring changed) {
        return new Settings(scheduler, nodePools, regions, namespaces, changed);
    }

    /** These settings in another cluster, whose keys and whose ties to other regions stay. */
    public Settings movedInto(Settings host) {
        return withRegions(host.regions).withKeyring(host.keyring());
    }
}
