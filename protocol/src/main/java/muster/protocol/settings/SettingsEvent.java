package muster.protocol.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** What happens to the region's settings. */
public sealed interface SettingsEvent extends Event<Settings> {

    Settings amend(Settings settings);

    @Override
    default Class<Settings> stateType() {
        return Settings.class;
    }

    @Override
    default Settings evolve(@Nullable Settings state) {
        return amend(requireNonNullElse(state, Settings.DEFAULT));
    }

    @Variant(800)
    record SchedulerConfigured(SchedulerSettings scheduler) implements SettingsEvent {
        @Override
        public Settings amend(Settings settings) {
            return settings.withScheduler(scheduler);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Settings.SCHEDULER_ROW);
        }

        @Override
        public String summary() {
            return "scheduler configured";
        }
    }

    /**
     * A pool is described or deleted.
     *
     * @param pool null if it is deleted
     */
    @Variant(801)
    record NodePoolChanged(String name, @Nullable NodePool pool) implements SettingsEvent {
        @Override
        public Settings amend(Settings settings) {
            PSortedMap<String, NodePool> pools = settings.nodePools();
            return settings.withNodePools(pool == null ? pools.minus(name) : pools.plus(name, pool));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.NODE_POOL.row(name));
        }

        @Override
        public String summary() {
            return "node pool %s %s".formatted(name, pool == null ? "deleted" : "written");
        }
    }

    /** Another region's servers are now these. With none, the region is forgotten. */
    @Variant(840)
    record RegionChanged(String name, List<ServerInfo> servers) implements SettingsEvent {
        @Override
        public Settings amend(Settings settings) {
            return settings.withRegions(
                    servers.isEmpty()
                            ? settings.regions().minus(name)
                            : settings.regions().plus(name, servers));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of();
        }

        @Override
        public String summary() {
            return servers.isEmpty()
                    ? "region %s forgotten".formatted(name)
                    : "region %s has %d servers".formatted(name, servers.size());
        }
    }

    /**
     * A namespace is described or deleted.
     *
     * @param namespace null if it is deleted
     */
    @Variant(1320)
    record NamespaceChanged(String name, @Nullable Namespace namespace) implements SettingsEvent {
        @Override
        public Settings amend(Settings settings) {
            PSortedMap<String, Namespace> all = settings.namespaces();
            return settings.withNamespaces(namespace == null ? all.minus(name) : all.plus(name, namespace));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.NAMESPACE.row(name));
        }

        @Override
        public String summary() {
            return "namespace %s %s".formatted(name, namespace == null ? "deleted" : "written");
        }
    }
}
