package muster.http;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import muster.http.edge.Timers;

/** Timers that fire only when a test moves them on. */
public final class ManualTimers implements Timers {
    private record Due(Duration at, long serial, Runnable task) {}

    private final Queue<Due> pending = new java.util.concurrent.PriorityBlockingQueue<>(
            16, Comparator.comparing(Due::at).thenComparing(Due::serial));
    private final AtomicLong serials = new AtomicLong();
    private volatile Duration now = Duration.ZERO;

    @Override
    public Runnable after(Duration delay, Runnable task) {
        Due due = new Due(now.plus(delay), serials.incrementAndGet(), task);
        pending.add(due);
        return () -> pending.remove(due);
    }

    public void advance(Duration time) {
        now = now.plus(time);
        List<Due> ripe = pending.stream()
                .filter(due -> due.at().compareTo(now) <= 0)
                .sorted(Comparator.comparing(Due::at))
                .toList();
        pending.removeAll(ripe);
        ripe.forEach(due -> due.task().run());
    }

    /** Whether something is due exactly that long from now. */
    public boolean hasOneIn(Duration time) {
        return pending.stream().anyMatch(due -> due.at().equals(now.plus(time)));
    }
}
