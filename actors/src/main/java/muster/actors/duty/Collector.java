package muster.actors.duty;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import muster.actors.GcSettings;
import muster.actors.gateway.Submitter;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;
import muster.scheduler.Garbage;

/** Removes what has ended. One round can free more, as when a job's allocations go before the job does. */
public final class Collector {
    private static final int MOST_ROUNDS = 20;
    private static final int ENTITIES_AT_ONCE = 64;

    private final View view;
    private final Submitter submitter;
    private final GcSettings settings;
    private final Ticker ticker;
    private final Executor thread;

    public Collector(View view, Submitter submitter, GcSettings settings, Ticker ticker, Executor thread) {
        this.view = view;
        this.submitter = submitter;
        this.settings = settings;
        this.ticker = ticker;
        this.thread = thread;
    }

    /** With {@code force}, nothing is too young to go. */
    public CompletionStage<Void> collect(boolean force) {
        return round(force, 1);
    }

    private CompletionStage<Void> round(boolean force, int round) {
        return CompletableFuture.supplyAsync(
                        () -> Garbage.collect(view.state(), ticker.wall(), settings.policy(), force), thread)
                .thenCompose(commands -> commands.isEmpty() || round > MOST_ROUNDS
                        ? CompletableFuture.allOf()
                        : submitter
                                .submitByEntity(commands, Origin.of("gc"), ENTITIES_AT_ONCE)
                                .thenCompose(refusal -> {
                                    if (refusal.isPresent() && refusal.get().code() == Refusal.Code.UNAVAILABLE) {
                                        throw new UnavailableException(
                                                refusal.get().message());
                                    }
                                    return round(force, round + 1);
                                }));
    }
}
