package muster.protocol.catalog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What happens to a catalog node. */
public sealed interface CatalogEvent extends Event<CatalogNode> {

    @Override
    default Class<CatalogNode> stateType() {
        return CatalogNode.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.CATALOG_NODE.row(entity.key()));
    }

    @Variant(940)
    record CatalogNodeDescribed(NodeIdentity identity, Membership membership) implements CatalogEvent {
        @Override
        public CatalogNode evolve(@Nullable CatalogNode state) {
            return state == null
                    ? new CatalogNode(identity, membership, TreePMap.empty(), TreePMap.empty())
                    : new CatalogNode(identity, membership, state.services(), state.checks());
        }

        @Override
        public String summary() {
            Membership.Server server = membership.server();
            String role = server == null ? "" : server.alive() ? ", a live server" : ", a silent server";
            return "is at " + identity.address() + role;
        }
    }

    /** Follows the removal of the node's services and checks. */
    @Variant(941)
    record CatalogNodeRemoved() implements CatalogEvent {
        @Override
        public @Nullable CatalogNode evolve(@Nullable CatalogNode state) {
            return null;
        }

        @Override
        public String summary() {
            return "deregistered";
        }
    }

    @Variant(942)
    record ServiceRegistered(LocalService service) implements CatalogEvent {
        @Override
        public CatalogNode evolve(@Nullable CatalogNode state) {
            return requireNonNull(state).withServices(state.services().plus(service.id(), service));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.CATALOG_SERVICE.row(Row.compound(entity.key(), service.id())));
        }

        @Override
        public String summary() {
            return "instance %s of service %s registered".formatted(service.id(), service.name());
        }
    }

    @Variant(943)
    record ServiceDeregistered(String id) implements CatalogEvent {
        @Override
        public CatalogNode evolve(@Nullable CatalogNode state) {
            return requireNonNull(state).withServices(state.services().minus(id));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.CATALOG_SERVICE.row(Row.compound(entity.key(), id)));
        }

        @Override
        public String summary() {
            return "instance %s deregistered".formatted(id);
        }
    }

    /** A new check, or a change of one's status or definition, with the output of that moment. */
    @Variant(944)
    record CheckChanged(LocalCheck check) implements CatalogEvent {
        @Override
        public CatalogNode evolve(@Nullable CatalogNode state) {
            return requireNonNull(state).withChecks(state.checks().plus(check.id(), check));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.CATALOG_CHECK.row(Row.compound(entity.key(), check.id())));
        }

        @Override
        public String summary() {
            return "check %s is %s".formatted(check.id(), check.status().label());
        }
    }

    @Variant(945)
    record CheckDeregistered(String id) implements CatalogEvent {
        @Override
        public CatalogNode evolve(@Nullable CatalogNode state) {
            return requireNonNull(state).withChecks(state.checks().minus(id));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.CATALOG_CHECK.row(Row.compound(entity.key(), id)));
        }

        @Override
        public String summary() {
            return "check %s deregistered".formatted(id);
        }
    }
}
