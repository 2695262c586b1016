package muster.http.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.http.edge.Timers;
import muster.http.query.Queries;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.Watch;

/** Keeps one delivery running for each watch that has a webhook, for as long as this server leads. */
public final class Webhooks implements AutoCloseable {
    /** Losing the lead changes nothing in the view, so it has to be looked for. */
    private static final Duration LEADERSHIP_CHECK = Duration.ofMillis(500);

    record Tools(ControlPlane control, Queries queries, Timers timers, Courier courier) {}

    private final Tools tools;
    private final Map<String, Delivery> running = new HashMap<>();
    /** Deliveries that were stopped and may still have a post under way, which their successors wait for. */
    private final Map<String, Delivery> stopping = new ConcurrentHashMap<>();

    private final Runnable stopListening;
    private final AtomicBoolean reviewDue = new AtomicBoolean();
    private boolean leading;
    private long reviewedIndex = -1;
    private boolean closed;

    public Webhooks(ControlPlane control, Queries queries, Timers timers, Courier courier) {
        tools = new Tools(control, queries, timers, courier);
        stopListening = control.listen(update -> {
            if (definitionsIndex(update.before()) != definitionsIndex(update.after()) && !reviewDue.getAndSet(true)) {
                queries.pool().execute(this::review);
            }
        });
        timers.after(LEADERSHIP_CHECK, this::tick);
    }

    private static long definitionsIndex(ClusterState state) {
        return state.stampsOf(Table.WATCH).index();
    }

    private synchronized void tick() {
        if (!closed) {
            tools.timers().after(LEADERSHIP_CHECK, this::tick);
            review();
        }
    }

    private synchronized void review() {
        reviewDue.set(false);
        ClusterState state = tools.control().view();
        boolean leads = !closed && tools.control().status().leads();
        if (leads == leading && definitionsIndex(state) == reviewedIndex) {
            return;
        }
        leading = leads;
        reviewedIndex = definitionsIndex(state);
        for (String name : List.copyOf(running.keySet())) {
            if (!leads || requireNonNull(running.get(name)).definitionIndex() != definedAt(state, name)) {
                stop(name);
            }
        }
        for (Watch watch : state.watches().values()) {
            if (leads && watch.definition().webhookUrl() != null && !running.containsKey(watch.name())) {
                start(watch, definedAt(state, watch.name()));
            }
        }
    }

    private static long definedAt(ClusterState state, String name) {
        return state.stamp(Table.WATCH.row(name)).modifyIndex();
    }

    private void start(Watch watch, long definitionIndex) {
        Delivery delivery = new Delivery(tools, watch, definitionIndex);
        running.put(watch.name(), delivery);
        Delivery earlier = stopping.get(watch.name());
        if (earlier == null) {
            delivery.run();
        } else {
            earlier.finished().thenRun(delivery::run);
        }
    }

    private void stop(String name) {
        Delivery delivery = requireNonNull(running.remove(name));
        stopping.put(name, delivery);
        delivery.finished().thenRun(() -> stopping.remove(name, delivery));
        delivery.stop();
    }

    @Override
    public synchronized void close() {
        closed = true;
        stopListening.run();
        review();
    }
}
