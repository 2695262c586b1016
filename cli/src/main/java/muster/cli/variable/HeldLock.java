package muster.cli.variable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import muster.cli.api.Api;
import muster.cli.api.ApiFailure;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.protocol.entity.Ids;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** One contender for a variable's lock. It chooses the ID itself, so that it can ask again when an answer is lost. */
final class HeldLock {
    private static final int RENEWALS_PER_TTL = 6;

    private final Api api;
    private final Route route;
    private final Duration ttl;
    private final String id = Ids.random();
    private final CompletableFuture<String> lost = new CompletableFuture<>();
    /** Two threads, since a renewal that hangs must not hold back the deadline. */
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(2);

    private @Nullable Future<?> deadline;
    private int failures;

    HeldLock(Api api, Route route, Duration ttl) {
        this.api = api;
        this.route = route;
        this.ttl = ttl;
    }

    /** False if another holds it. */
    boolean acquire(SortedMap<String, String> items, Duration delay) {
        ObjectNode request = Json.object().set("Items", Json.tree(items));
        request.putObject("Lock")
                .put("ID", id)
                .put("TTL", Durations.format(ttl))
                .put("LockDelay", Durations.format(delay));
        try {
            extend("lock-acquire", request);
            return true;
        } catch (ApiFailure e) {
            if (e.isConflict()) {
                return false;
            }
            throw e;
        }
    }

    /** Keeps renewing it. Completes, with the reason, when it can no longer be counted on. */
    CompletableFuture<String> keep(int mostRetries) {
        long every = ttl.toNanos() / RENEWALS_PER_TTL;
        var unused = timers.scheduleWithFixedDelay(() -> renew(mostRetries), every, every, TimeUnit.NANOSECONDS);
        return lost;
    }

    private void renew(int mostRetries) {
        try {
            extend("lock-renew", proof());
            failures = 0;
        } catch (CommandFailure e) {
            if (!(e instanceof ApiFailure failure && failure.mayPass()) || ++failures > mostRetries) {
                lost.complete(String.valueOf(e.getMessage()));
            }
        }
    }

    /** The TTL counts from when the request was sent, which is no later than the server counts it. */
    private void extend(String operation, ObjectNode request) {
        long sentAt = System.nanoTime();
        api.put(route.with(operation, true), request);
        if (deadline != null) {
            deadline.cancel(false);
        }
        deadline = timers.schedule(
                () -> lost.complete("no renewal was confirmed for " + Durations.format(ttl)),
                sentAt + ttl.toNanos() - System.nanoTime(),
                TimeUnit.NANOSECONDS);
    }

    void release() {
        timers.shutdownNow();
        if (!lost.isDone()) {
            api.put(route.with("lock-release", true), proof());
        }
    }

    private ObjectNode proof() {
        ObjectNode request = Json.object();
        request.putObject("Lock").put("ID", id);
        return request;
    }
}
