package muster.protocol.allocation;

import static java.util.Objects.requireNonNull;
import static muster.protocol.entity.Refusal.Code.CONFLICT;
import static muster.protocol.entity.Refusal.Code.NOT_FOUND;
import static muster.protocol.entity.Refusal.Code.NO_CAPACITY;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of the allocations on a node. */
public sealed interface AllocationCommand extends Command<Node> {

    String nodeId();

    Decision<Node> decide(Node node);

    @Override
    default Class<Node> stateType() {
        return Node.class;
    }

    @Override
    default EntityId entity() {
        return Node.entity(nodeId());
    }

    @Override
    default Decision<Node> decide(@Nullable Node state, Circumstances circumstances) {
        return state == null ? Decision.refuse(NOT_FOUND, "node %s not found".formatted(nodeId())) : decide(state);
    }

    /** Takes the steps in order, all or none. A step that would change nothing is left out. */
    @Variant(500)
    record ApplyPlan(String nodeId, List<AllocationEvent> steps) implements AllocationCommand {
        @Override
        public Decision<Node> decide(Node before) {
            List<AllocationEvent> events = new ArrayList<>();
            Node node = before;
            for (AllocationEvent step : steps) {
                if (changesNothing(node, step)) {
                    continue;
                }
                Refusal refusal = objection(node, step);
                if (refusal != null) {
                    return Decision.refuse(refusal.code(), refusal.message());
                }
                events.add(step);
                node = requireNonNull(step.evolve(node));
            }
            return Decision.emit(events);
        }

        private static boolean changesNothing(Node node, AllocationEvent step) {
            Allocation existing = node.allocations().get(step.id());
            if (step instanceof AllocationEvent.AllocationPlaced) {
                return existing != null;
            }
            return existing == null
                    || (step instanceof AllocationEvent.Amendment amendment
                            && amendment.amend(existing).equals(existing));
        }

        private static @Nullable Refusal objection(Node node, AllocationEvent step) {
            String name = node.info().name();
            if (step instanceof AllocationEvent.AllocationPlaced placed) {
                String obstacle =
                        node.acceptsWork() ? node.obstacleTo(placed.allocation().claim()) : "it takes no new work";
                return obstacle == null ? null : new Refusal(NO_CAPACITY, "node %s: %s".formatted(name, obstacle));
            }
            boolean presumesSilence = step instanceof AllocationEvent.AllocationLost
                    || step instanceof AllocationEvent.AllocationDisconnected;
            return presumesSilence && node.status() == NodeStatus.READY
                    ? new Refusal(CONFLICT, "node %s is back".formatted(name))
                    : null;
        }
    }

    /** A client's reports, by allocation. Those that are late, or concern what the node no longer has, are ignored. */
    @Variant(501)
    record Report(String nodeId, SortedMap<String, ClientReport> reports) implements AllocationCommand {
        @Override
        public Decision<Node> decide(Node node) {
            List<AllocationEvent> events = new ArrayList<>();
            reports.forEach((id, report) -> {
                Allocation allocation = node.allocations().get(id);
                if (allocation != null && isNews(allocation.report(), report)) {
                    events.add(new AllocationEvent.AllocationReported(id, reconciled(allocation, report)));
                }
            });
            return Decision.emit(events);
        }

        /** An allocation that has ended stays so, since its claim may have been given to another. */
        private static boolean isNews(ClientReport known, ClientReport report) {
            if (known.status().isTerminal() && !report.status().isTerminal()) {
                return false;
            }
            return report.revision() > known.revision()
                    || (report.revision() == known.revision() && known.status() == ClientStatus.UNKNOWN);
        }

        /** Health is judged once for each deployment, by the client or by a user. */
        private static ClientReport reconciled(Allocation allocation, ClientReport report) {
            Health said = report.health();
            boolean counts = allocation.health() == null
                    && said != null
                    && Objects.equals(
                            said.deploymentId(), allocation.assignment().deploymentId());
            return counts ? report : report.withHealth(allocation.health());
        }
    }

    /** Removes those of the allocations that have ended. */
    @Variant(502)
    record Collect(String nodeId, List<String> ids) implements AllocationCommand {
        @Override
        public Decision<Node> decide(Node node) {
            return Decision.emit(ids.stream()
                    .distinct()
                    .filter(id -> {
                        Allocation allocation = node.allocations().get(id);
                        return allocation != null && !allocation.isLive();
                    })
                    .map(AllocationEvent.AllocationRemoved::new)
                    .toList());
        }
    }

    @Variant(1330)
    record NoteExec(String nodeId, AllocationEvent.ExecSessionStarted session) implements AllocationCommand {
        @Override
        public Decision<Node> decide(Node node) {
            return Decision.emit(session);
        }
    }
}
