package muster.actors.simulation;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import muster.actors.time.FakeTicker;

/** Simulated time: tasks run one at a time, in the order in which they are due. */
final class Timeline {
    private record Due(long at, long order, Runnable task) {}

    final FakeTicker ticker = new FakeTicker();
    private final Queue<Due> queue =
            new PriorityQueue<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::order));
    private long order;

    long now() {
        return ticker.millis();
    }

    void after(long millis, Runnable task) {
        queue.add(new Due(now() + millis, order++, task));
    }

    /** Repeats a task for as long as it returns true. */
    void every(long millis, BooleanSupplier task) {
        after(millis, () -> {
            if (task.getAsBoolean()) {
                every(millis, task);
            }
        });
    }

    void runFor(Duration time) {
        long end = now() + time.toMillis();
        while (!queue.isEmpty() && queue.peek().at() <= end) {
            Due next = queue.poll();
            ticker.advance(next.at() - now());
            next.task().run();
        }
        ticker.advance(end - now());
    }
}
