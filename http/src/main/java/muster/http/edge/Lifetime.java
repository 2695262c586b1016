package muster.http.edge;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import muster.http.socket.Link;
import org.jspecify.annotations.Nullable;

/** Lasts from a request's arrival until its answer is complete or its caller has left, whichever comes first. */
public final class Lifetime {
    private final List<Runnable> cleanups = new ArrayList<>(2);
    private final Link link;
    private final AtomicInteger working;
    private final Usage usage;
    private final Usage.Tab tab;
    private final AtomicBoolean atRest = new AtomicBoolean();
    private volatile boolean parked;
    private boolean ended;
    private @Nullable Runnable givePlaceUp;

    /** @param working counts the port's requests that have neither parked nor ended */
    public Lifetime(Link link, AtomicInteger working, Usage usage) {
        this.usage = usage;
        tab = usage.open(link.client());
        this.link = link;
        this.working = working;
        working.incrementAndGet();
    }

    /** For another request on the same connection, which ends by itself. */
    Lifetime sibling() {
        return new Lifetime(link, working, usage);
    }

    /** Notes that the request now waits, and returns whether it was being worked on. */
    boolean park() {
        parked = true;
        tab.charge();
        return rest();
    }

    public Usage.Tab tab() {
        return tab;
    }

    public Link link() {
        return link;
    }

    public boolean hasParked() {
        return parked;
    }

    private boolean rest() {
        boolean first = atRest.compareAndSet(false, true);
        if (first) {
            working.decrementAndGet();
        }
        return first;
    }

    public void onEnd(Runnable cleanup) {
        synchronized (this) {
            if (!ended) {
                cleanups.add(cleanup);
                return;
            }
        }
        cleanup.run();
    }

    /** Holds a place among the waiting, which is given up as soon as the answer is ready. */
    void holdPlace(Runnable giveUp) {
        synchronized (this) {
            givePlaceUp = giveUp;
        }
        onEnd(this::stopWaiting);
    }

    public void stopWaiting() {
        Runnable due;
        synchronized (this) {
            due = givePlaceUp;
            givePlaceUp = null;
        }
        if (due != null) {
            due.run();
        }
    }

    public void end() {
        List<Runnable> due;
        synchronized (this) {
            ended = true;
            due = List.copyOf(cleanups);
            cleanups.clear();
        }
        rest();
        due.forEach(Runnable::run);
    }
}
