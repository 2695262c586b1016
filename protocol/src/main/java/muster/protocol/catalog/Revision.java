package muster.protocol.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.row.Row;
import muster.protocol.rpc.WireJson;
import org.jspecify.annotations.Nullable;

/** Gathers the events that take a catalog node to what is asked for, leaving out those that would change nothing. */
final class Revision {
    static final int MOST_ITEMS = 20_000;
    private static final int MOST_BYTES_A_WRITE = 512 << 10;

    private final List<CatalogEvent> events = new ArrayList<>();
    private @Nullable CatalogNode state;
    private @Nullable String objection;

    Revision(@Nullable CatalogNode state) {
        this.state = state;
    }

    boolean hasNode() {
        return state != null;
    }

    /** Whether an event so far has changed this row of the node, which must exist. */
    boolean hasTouched(Row row) {
        EntityId entity = CatalogNode.entity(node().identity().name());
        return events.stream().anyMatch(event -> event.touches(entity).contains(row));
    }

    CatalogNode node() {
        return requireNonNull(state);
    }

    Revision describe(NodeIdentity identity, Membership membership) {
        if (state == null
                || !state.identity().equals(identity)
                || !state.membership().equals(membership)) {
            emit(new CatalogEvent.CatalogNodeDescribed(identity, membership));
        }
        return this;
    }

    void put(LocalService service) {
        requireUnreserved("service", service.id());
        if (!service.equals(node().services().get(service.id()))) {
            emit(new CatalogEvent.ServiceRegistered(service));
        }
    }

    /** Output changes with every probe, so it is stored only along with something else. */
    void put(LocalCheck check) {
        requireUnreserved("check", check.id());
        if (!check.serviceId().isEmpty() && !node().services().containsKey(check.serviceId())) {
            objection = "the ServiceID \"%s\" of check \"%s\" names no service of this node"
                    .formatted(check.serviceId(), check.id());
        }
        LocalCheck known = node().checks().get(check.id());
        if (known == null || !known.equals(check.with(check.status(), known.output()))) {
            emit(new CatalogEvent.CheckChanged(check));
        }
    }

    /** Takes the services' checks along. */
    Revision removeServices(Predicate<LocalService> unwanted) {
        Set<String> ids = node().services().values().stream()
                .filter(unwanted)
                .map(LocalService::id)
                .collect(Collectors.toCollection(TreeSet::new));
        ids.forEach(id -> emit(new CatalogEvent.ServiceDeregistered(id)));
        return removeChecks(check -> ids.contains(check.serviceId()));
    }

    Revision removeChecks(Predicate<LocalCheck> unwanted) {
        node().checks().values().stream()
                .filter(unwanted)
                .forEach(check -> emit(new CatalogEvent.CheckDeregistered(check.id())));
        return this;
    }

    Revision removeNode() {
        removeServices(service -> true).removeChecks(check -> true).emit(new CatalogEvent.CatalogNodeRemoved());
        return this;
    }

    Decision<CatalogNode> decision() {
        if (objection != null) {
            return Decision.refuse(Refusal.Code.INVALID, objection);
        }
        return state != null && state.services().size() + state.checks().size() > MOST_ITEMS
                ? Decision.refuse(
                        Refusal.Code.TOO_LARGE, "a node has at most %d services and checks".formatted(MOST_ITEMS))
                : Decision.emit(events);
    }

    /** As many of the events as surely fit one write. A service stays with the checks that follow it, or it would pass for healthy. */
    Decision<CatalogNode> firstWrite() {
        Decision<CatalogNode> whole = decision();
        long bytes = 0;
        int together = 0;
        for (int count = 0; count < whole.events().size(); count++) {
            boolean belongs = events.get(count) instanceof CatalogEvent.CheckChanged changed
                    && events.get(together) instanceof CatalogEvent.ServiceRegistered registered
                    && changed.check().serviceId().equals(registered.service().id());
            together = belongs ? together : count;
            bytes += WireJson.PLAIN.write((Record) events.get(count)).length;
            if (bytes > MOST_BYTES_A_WRITE && count > 0) {
                return Decision.emit(events.subList(0, together > 0 ? together : count));
            }
        }
        return whole;
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    private void requireUnreserved(String kind, String id) {
        if (id.startsWith(CatalogNode.JOB_PREFIX)) {
            objection = "the %s ID \"%s\" starts with \"%s\", which is reserved for jobs"
                    .formatted(kind, id, CatalogNode.JOB_PREFIX);
        }
    }

    private void emit(CatalogEvent event) {
        events.add(event);
        state = event.evolve(state);
    }
}
