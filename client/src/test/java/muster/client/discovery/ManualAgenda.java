package muster.client.discovery;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import muster.client.discovery.run.Agenda;
import muster.client.task.Loop;

/** A clock that a test moves. Offloaded work waits for {@link #work}, so a test decides when a run ends. */
public final class ManualAgenda implements Agenda {
    private record Due(Instant time, long order, Runnable action) {}

    private final NavigableSet<Due> timers =
            new TreeSet<>(Comparator.comparing(Due::time).thenComparingLong(Due::order));
    private final Deque<Runnable> offloaded = new ArrayDeque<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private long made;

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public Loop.Timer after(Duration delay, Runnable action) {
        Due due = new Due(now.plus(delay), made++, action);
        timers.add(due);
        return () -> timers.remove(due);
    }

    @Override
    public void offload(Runnable work) {
        offloaded.add(work);
    }

    public void advance(Duration time) {
        Instant end = now.plus(time);
        while (!timers.isEmpty() && !timers.first().time().isAfter(end)) {
            Due due = timers.pollFirst();
            now = due.time();
            due.action().run();
        }
        now = end;
    }

    public void work() {
        while (!offloaded.isEmpty()) {
            offloaded.remove().run();
        }
    }

    public int runsUnderWay() {
        return offloaded.size();
    }

    public int timers() {
        return timers.size();
    }
}
