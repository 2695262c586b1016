package muster.http.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.query.Follower;
import muster.http.query.Result;
import muster.protocol.acl.Permissions;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;
import muster.protocol.row.Table;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchCommand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers one definition of one watch: a result at a time, each the latest, until it is stopped. */
final class Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);
    private static final Origin ORIGIN = Origin.of("webhook");
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Webhooks.Tools tools;
    private final String name;
    private final String url;
    private final long definitionIndex;
    private final Follower follower;
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private volatile boolean stopped;
    private volatile Duration pause = FIRST_PAUSE;
    private volatile CompletableFuture<Void> resting = CompletableFuture.completedFuture(null);

    Delivery(Webhooks.Tools tools, Watch watch, long definitionIndex) {
        this.tools = tools;
        this.definitionIndex = definitionIndex;
        name = watch.name();
        url = requireNonNull(watch.definition().webhookUrl());
        long cursor = watch.deliveredIndex() == 0 ? Follower.FROM_CURRENT : watch.deliveredIndex();
        follower = tools.queries()
                .subscriptions()
                .follow(
                        WatchJson.queryOf(watch.definition().target(), tools.control(), Permissions.MANAGEMENT),
                        cursor);
    }

    long definitionIndex() {
        return definitionIndex;
    }

    /** Completes once this is stopped and has nothing under way. */
    CompletionStage<Void> finished() {
        return finished;
    }

    void stop() {
        stopped = true;
        follower.close();
        resting.complete(null);
    }

    void run() {
        if (stopped) {
            finished.complete(null);
            return;
        }
        CompletionStage<Void> round = follower.next()
                .thenCompose(next -> next.map(this::deliver).orElseGet(() -> CompletableFuture.completedFuture(null)))
                .exceptionallyCompose(failure -> {
                    LOG.error("watch {} could not be evaluated", name, failure);
                    return record(
                            tools.control().view().index(),
                            "cannot be evaluated: "
                                    + ApiException.causeOf(failure).getMessage());
                });
        round.thenRunAsync(this::run, tools.queries().pool());
    }

    private CompletionStage<Void> deliver(Result result) {
        return mayPost(result).thenCompose(allowed -> {
            if (!allowed) {
                return retry(result);
            }
            return tools.courier()
                    .post(url, name, result.index(), result.answer().json())
                    .thenCompose(error -> record(result.index(), error).thenCompose(recorded -> {
                        if (!error.isEmpty()) {
                            return retry(result);
                        }
                        pause = FIRST_PAUSE;
                        return CompletableFuture.completedFuture(null);
                    }));
        });
    }

    /** A server that was paused may have lost the lead, and its successor may have delivered something newer. */
    private CompletionStage<Boolean> mayPost(Result result) {
        ControlPlane control = tools.control();
        return control.read(Consistency.DEFAULT).handle((state, unavailable) -> {
            Watch watch = unavailable == null ? state.watches().get(name) : null;
            return !stopped
                    && watch != null
                    && control.status().leads()
                    && state.stamp(Table.WATCH.row(name)).modifyIndex() == definitionIndex
                    && watch.deliveredIndex() <= result.index();
        });
    }

    /** Insists until the journal has it, so that what was accepted is not posted again. */
    private CompletionStage<Void> record(long index, String error) {
        CompletableFuture<Void> recorded = new CompletableFuture<>();
        record(new WatchCommand.RecordDelivery(name, definitionIndex, index, error), recorded);
        return recorded;
    }

    private void record(WatchCommand.RecordDelivery command, CompletableFuture<Void> recorded) {
        tools.control().submit(command, ORIGIN.causedBy(command.index())).thenAccept(outcome -> {
            if (outcome instanceof Refusal && !stopped) {
                rest().thenRun(() -> record(command, recorded));
            } else {
                recorded.complete(null);
            }
        });
    }

    private CompletionStage<Void> retry(Result result) {
        follower.putBack(result);
        return rest();
    }

    private CompletionStage<Void> rest() {
        CompletableFuture<Void> over = new CompletableFuture<>();
        resting = over;
        Duration length = pause;
        pause = Collections.min(List.of(length.multipliedBy(2), LONGEST_PAUSE));
        Runnable cancel = tools.timers().after(stopped ? Duration.ZERO : length, () -> over.complete(null));
        return over.thenRun(cancel);
    }
}
