package muster.it.bench;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** Callers that each send again as soon as they are answered, until the calls or the time run out. */
final class Load {
    private final IntFunction<Call> calls;
    private final int most;
    private final long began = System.nanoTime();
    private final long until;
    private final List<Long> latencies = new ArrayList<>();
    private final CompletableFuture<Timings> done = new CompletableFuture<>();
    private int sent;
    private int busy;

    private Load(IntFunction<Call> calls, int callers, int most, Duration longest) {
        this.calls = calls;
        this.most = most;
        busy = callers;
        until = began + longest.toNanos();
    }

    static Timings ofCount(List<InetSocketAddress> servers, int callers, int count, IntFunction<Call> calls) {
        return new Load(calls, callers, count, Duration.ofMinutes(10)).run(servers, callers);
    }

    static Timings forTime(List<InetSocketAddress> servers, int callers, Duration time, IntFunction<Call> calls) {
        return new Load(calls, callers, Integer.MAX_VALUE, time).run(servers, callers);
    }

    private Timings run(List<InetSocketAddress> servers, int callers) {
        Line.THREAD.execute(() -> {
            for (int caller = 0; caller < callers; caller++) {
                next(new Line(servers.get(caller % servers.size())));
            }
        });
        return done.orTimeout(until - began + TimeUnit.MINUTES.toNanos(1), TimeUnit.NANOSECONDS)
                .join();
    }

    private void next(Line line) {
        long now = System.nanoTime();
        if (sent >= most || now > until || done.isDone()) {
            line.close();
            if (--busy == 0) {
                done.complete(new Timings(latencies, now - began));
            }
            return;
        }
        line.send(calls.apply(sent++), answer -> {
            latencies.add(System.nanoTime() - now);
            if (!answer.succeeded()) {
                done.completeExceptionally(new AssertionError(answer.status() + " " + answer.text()));
            }
            next(line);
        });
    }
}
