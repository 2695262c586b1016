package muster.scheduler;

import java.util.List;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.entity.Command;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationStatus;

/**
 * The commands that carry out an evaluation: {@code opening} in order, then {@code nodes} in parallel, then
 * {@code closing}. If any is refused, plan again on the newer state; whatever part was applied is accounted for.
 */
public record Plan(
        List<Command<?>> opening, List<AllocationCommand.ApplyPlan> nodes, EvaluationCommand.Finish closing) {

    /** Whether a blocked evaluation simply stays blocked. Nothing is to be submitted then, not even the closing. */
    public boolean changesNothing() {
        return closing.result().status() == EvaluationStatus.BLOCKED;
    }
}
