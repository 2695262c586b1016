package muster.actors.gateway;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.protocol.entity.Command;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;

/** Carries commands out. See {@link ControlPlane#submit}. */
public interface Submitter {

    CompletionStage<Outcome> submit(Command<?> command, Origin origin);

    /** Submits one after another, and stops at the first refusal, which is the result. */
    default CompletionStage<Optional<Refusal>> submitInOrder(List<? extends Command<?>> commands, Origin origin) {
        CompletionStage<Optional<Refusal>> chain = CompletableFuture.completedFuture(Optional.empty());
        for (Command<?> command : commands) {
            chain = chain.thenCompose(refused -> refused.isPresent()
                    ? CompletableFuture.completedFuture(refused)
                    : submit(command, origin)
                            .thenApply(outcome ->
                                    outcome instanceof Refusal refusal ? Optional.of(refusal) : Optional.empty()));
        }
        return chain;
    }

    /**
     * Submits the commands of each entity in order, and up to {@code width} entities side by side. The result is a
     * refusal, if there was any; it stops only the commands of its own entity.
     */
    default CompletionStage<Optional<Refusal>> submitByEntity(
            List<? extends Command<?>> commands, Origin origin, int width) {
        Map<EntityId, List<Command<?>>> byEntity = new LinkedHashMap<>();
        for (Command<?> command : commands) {
            byEntity.computeIfAbsent(command.entity(), entity -> new ArrayList<>())
                    .add(command);
        }
        Deque<CompletionStage<Optional<Refusal>>> lanes = new ArrayDeque<>();
        for (List<Command<?>> run : byEntity.values()) {
            lanes.add(
                    lanes.size() < width
                            ? submitInOrder(run, origin)
                            : lanes.removeFirst()
                                    .thenCompose(earlier ->
                                            submitInOrder(run, origin).thenApply(later -> earlier.or(() -> later))));
        }
        return lanes.stream()
                .reduce((one, other) -> one.thenCombine(other, (first, second) -> first.or(() -> second)))
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
    }
}
