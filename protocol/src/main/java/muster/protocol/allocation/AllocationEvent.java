package muster.protocol.allocation;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.node.Node;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to the allocations on a node. */
public sealed interface AllocationEvent extends Event<Node> {

    String id();

    @Override
    default Class<Node> stateType() {
        return Node.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.ALLOCATION.row(id()));
    }

    /** Changes an allocation that exists. */
    sealed interface Amendment extends AllocationEvent {
        Allocation amend(Allocation allocation);

        @Override
        default Node evolve(@Nullable Node state) {
            Node node = requireNonNull(state);
            return node.with(amend(requireNonNull(node.allocations().get(id()))));
        }
    }

    @Variant(500)
    record AllocationPlaced(Allocation allocation) implements AllocationEvent {
        @Override
        public String id() {
            return allocation.id();
        }

        @Override
        public Node evolve(@Nullable Node state) {
            Node node = requireNonNull(state);
            // The command has checked this. Checking again keeps an overcommitment out of the journal whatever the bug.
            String obstacle = node.obstacleTo(allocation.claim());
            if (obstacle != null) {
                throw new IllegalStateException(obstacle);
            }
            return node.with(allocation);
        }

        @Override
        public String summary() {
            return "allocation %s placed for %s".formatted(Ids.brief(id()), allocation.name());
        }
    }

    /** An update in place. Health is judged anew for a new deployment. */
    @Variant(501)
    record AllocationUpdated(String id, Assignment assignment) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            Allocation updated = allocation.with(assignment);
            return Objects.equals(
                            assignment.deploymentId(), allocation.assignment().deploymentId())
                    ? updated
                    : updated.with(updated.report().withHealth(null));
        }

        @Override
        public String summary() {
            return "allocation %s updated in place to version %d"
                    .formatted(Ids.brief(id), assignment.version().number());
        }
    }

    /**
     * The servers no longer want it.
     *
     * @param preemptedBy the allocation for which it is evicted, if it is
     */
    @Variant(502)
    record AllocationStopped(
            String id, String description, @Nullable String preemptedBy) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            Desire old = allocation.desire();
            DesiredStatus status = preemptedBy == null ? DesiredStatus.STOP : DesiredStatus.EVICT;
            return old.status() != DesiredStatus.RUN
                    ? allocation
                    : allocation.with(new Desire(
                            status,
                            description,
                            old.transition(),
                            old.followUpEvaluation(),
                            preemptedBy,
                            old.noShutdownDelay()));
        }

        @Override
        public String summary() {
            return "allocation %s to stop: %s".formatted(Ids.brief(id), description);
        }
    }

    /** Its node is down. If it was still wanted, it no longer is. */
    @Variant(503)
    record AllocationLost(String id) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            if (allocation.clientStatus().isTerminal()) {
                return allocation;
            }
            return new AllocationStopped(id, "alloc is lost since its node is down", null)
                    .amend(allocation)
                    .with(allocation.report().withStatus(ClientStatus.LOST, "its node is down"));
        }

        @Override
        public String summary() {
            return "allocation %s lost with its node".formatted(Ids.brief(id));
        }
    }

    @Variant(504)
    record AllocationDisconnected(String id) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            return allocation.clientStatus().isTerminal()
                    ? allocation
                    : allocation.with(allocation.report().withStatus(ClientStatus.UNKNOWN, "its node is disconnected"));
        }

        @Override
        public String summary() {
            return "allocation %s unknown while its node is disconnected".formatted(Ids.brief(id));
        }
    }

    @Variant(505)
    record AllocationMarked(String id, Transition transition) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            Desire old = allocation.desire();
            return allocation.with(new Desire(
                    old.status(),
                    old.description(),
                    transition,
                    old.followUpEvaluation(),
                    old.preemptedBy(),
                    old.noShutdownDelay()));
        }

        @Override
        public String summary() {
            return "allocation %s marked to %s"
                    .formatted(
                            Ids.brief(id),
                            transition.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
    }

    @Variant(506)
    record AllocationFollowUpSet(String id, String evaluationId) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            Desire old = allocation.desire();
            return allocation.with(new Desire(
                    old.status(),
                    old.description(),
                    old.transition(),
                    evaluationId,
                    old.preemptedBy(),
                    old.noShutdownDelay()));
        }

        @Override
        public String summary() {
            return "allocation %s waits for evaluation %s".formatted(Ids.brief(id), Ids.brief(evaluationId));
        }
    }

    /** A user wants it to stop without its shutdown delays, once it does. */
    @Variant(530)
    record AllocationHurried(String id) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            Desire old = allocation.desire();
            return allocation.with(new Desire(
                    old.status(),
                    old.description(),
                    old.transition(),
                    old.followUpEvaluation(),
                    old.preemptedBy(),
                    true));
        }

        @Override
        public String summary() {
            return "allocation %s to skip its shutdown delay".formatted(Ids.brief(id));
        }
    }

    @Variant(507)
    record AllocationReported(String id, ClientReport report) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            return allocation.with(report);
        }

        @Override
        public String summary() {
            Health health = report.health();
            String verdict = health == null ? "" : health.healthy() ? " and healthy" : " and unhealthy";
            return "allocation %s is %s%s"
                    .formatted(Ids.brief(id), report.status().label(), verdict);
        }
    }

    @Variant(508)
    record AllocationHealthSet(String id, Health health) implements Amendment {
        @Override
        public Allocation amend(Allocation allocation) {
            return Objects.equals(health.deploymentId(), allocation.assignment().deploymentId())
                    ? allocation.with(allocation.report().withHealth(health))
                    : allocation;
        }

        @Override
        public String summary() {
            return "allocation %s declared %s".formatted(Ids.brief(id), health.healthy() ? "healthy" : "unhealthy");
        }
    }

    @Variant(509)
    record AllocationRemoved(String id) implements AllocationEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            return requireNonNull(state).without(id);
        }

        @Override
        public String summary() {
            return "allocation %s removed".formatted(Ids.brief(id));
        }
    }

    /** Somebody runs a command in one of its tasks. It changes nothing, and is stored for the audit log. */
    @Variant(1330)
    record ExecSessionStarted(String id, String task, List<String> command) implements AllocationEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            return requireNonNull(state);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of();
        }

        @Override
        public String summary() {
            return "exec in task %s of allocation %s".formatted(task, Ids.brief(id));
        }
    }
}
