package muster.actors.broker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * Bounds the allocations that one server plans and submits at once. More would only queue in front of users' writes, and
 * be planned on an old state and refused. The broker's slots bound those who wait here.
 */
final class PlanBudget {
    static final int ALLOCATIONS = 4096;
    /** A small job never waits behind large ones. */
    static final int SMALL = 16;

    private record Waiter(int share, CompletableFuture<Void> turn) {}

    private final Deque<Waiter> waiting = new ArrayDeque<>();
    private int spent;

    /** Starts the work when there is room for it. No job takes more than a quarter, so that planning overlaps commits. */
    <T> CompletionStage<T> within(long allocations, Supplier<CompletionStage<T>> work) {
        if (allocations <= SMALL) {
            return work.get();
        }
        Waiter waiter = new Waiter((int) Math.min(allocations, ALLOCATIONS / 4), new CompletableFuture<>());
        synchronized (this) {
            waiting.add(waiter);
        }
        admit(0);
        return waiter.turn().thenCompose(turn -> work.get()).whenComplete((result, failure) -> admit(waiter.share()));
    }

    private void admit(int returned) {
        List<Waiter> admitted = new ArrayList<>();
        synchronized (this) {
            spent -= returned;
            while (!waiting.isEmpty() && spent + waiting.getFirst().share() <= ALLOCATIONS) {
                spent += waiting.getFirst().share();
                admitted.add(waiting.removeFirst());
            }
        }
        admitted.forEach(waiter -> waiter.turn().complete(null));
    }
}
