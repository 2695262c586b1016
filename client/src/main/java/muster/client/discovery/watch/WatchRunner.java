package muster.client.discovery.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.discovery.definition.WatchSpec;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.run.Attempt;
import muster.client.task.Loop;
import muster.protocol.agent.AwaitResults;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.DeclareWatches.Progress;
import muster.protocol.schema.Bytes;
import muster.protocol.text.Durations;
import muster.protocol.watch.WatchTarget;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds one watch's results to its handler: one run at a time, always the latest result, until a run succeeds. */
final class WatchRunner {
    static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** After this long a run is reported as the watch's error, and goes on. */
    static final Duration SLOW = Duration.ofMinutes(1);

    /** How long a run may go on after its watch was removed. */
    static final Duration GRACE = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(WatchRunner.class);

    private record Input(long index, long fingerprint, Bytes body) {}

    private final WatchSpec spec;
    private final String hash;
    private final Agenda agenda;
    private final Handlers handlers;
    private final Runnable progressed;

    /** Null until the servers have said how far an earlier agent got. */
    private @Nullable Progress progress;

    private long seenIndex;
    private @Nullable Long seenFingerprint;
    private @Nullable Long deliveredFingerprint;
    private @Nullable Input untaken;
    private @Nullable Attempt running;
    private boolean resting;
    private boolean retired;
    private Duration pause = FIRST_PAUSE;
    private Loop.Timer timer = Loop.Timer.NONE;

    /** Completes once no run of this watch is left, of this runner or of one before it. */
    private CompletableFuture<Void> idle;

    WatchRunner(
            WatchSpec spec,
            Agenda agenda,
            Handlers handlers,
            Runnable progressed,
            CompletableFuture<Void> predecessor) {
        this.spec = spec;
        this.agenda = agenda;
        this.handlers = handlers;
        this.progressed = progressed;
        hash = spec.hash();
        idle = predecessor;
    }

    synchronized DeclareWatches.Declared declared() {
        return new DeclareWatches.Declared(hash, spec.target(), progress);
    }

    /** Returns false if it had already begun. */
    synchronized boolean resumeFrom(Progress stored) {
        if (progress != null) {
            return false;
        }
        progress = stored;
        seenIndex = stored.deliveredIndex();
        return true;
    }

    synchronized Optional<AwaitResults.Interest> interest() {
        return progress == null
                ? Optional.empty()
                : Optional.of(new AwaitResults.Interest(hash, spec.target(), seenIndex, seenFingerprint, spec.token()));
    }

    synchronized void offer(AwaitResults.Result result) {
        Bytes body = result.body();
        if (progress == null || (body == null && seenFingerprint == null)) {
            // It answers the question of a runner that this one has replaced.
            return;
        }
        if (result.index() < seenIndex) {
            progress = new Progress(0, "");
        }
        seenIndex = result.index();
        seenFingerprint = result.fingerprint();
        if (body != null) {
            untaken = new Input(result.index(), result.fingerprint(), body);
            advance();
        }
    }

    private synchronized void advance() {
        Input input = untaken;
        if (input == null || running != null || resting || retired) {
            return;
        }
        untaken = null;
        Optional<Bytes> news = newsIn(input);
        if (news.isPresent()) {
            Attempt attempt = new Attempt();
            running = attempt;
            timer = agenda.after(SLOW, () -> lingers(attempt));
            CompletableFuture<Void> before = idle;
            CompletableFuture<Void> over = new CompletableFuture<>();
            idle = over;
            var unused = before.thenRun(() -> agenda.offload(() -> {
                String error = run(input.index(), news.get(), attempt);
                finished(input, error);
                over.complete(null);
            }));
        }
    }

    private synchronized Optional<Bytes> newsIn(Input input) {
        long cursor = requireNonNull(progress).deliveredIndex();
        if (spec.target() instanceof WatchTarget.Events && cursor > 0) {
            return NewEvents.after(cursor, input.body());
        }
        return Objects.equals(deliveredFingerprint, input.fingerprint()) ? Optional.empty() : Optional.of(input.body());
    }

    private String run(long index, Bytes input, Attempt attempt) {
        try {
            attempt.check();
            handlers.run(spec, index, input, attempt);
            return "";
        } catch (IOException | RuntimeException e) {
            return attempt.explain(e);
        }
    }

    private synchronized void lingers(Attempt attempt) {
        if (attempt.equals(running)) {
            fail("the handler has been running for more than " + Durations.format(SLOW));
        }
    }

    private synchronized void finished(Input input, String error) {
        running = null;
        timer.cancel();
        if (error.isEmpty()) {
            deliveredFingerprint = input.fingerprint();
            pause = FIRST_PAUSE;
            progress = new Progress(input.index(), "");
            progressed.run();
            advance();
            return;
        }
        if (retired) {
            return;
        }
        // It may have done half its work, so even a return to the result before is news.
        deliveredFingerprint = null;
        untaken = requireNonNullElse(untaken, input);
        fail(error);
        resting = true;
        timer = agenda.after(pause, this::retry);
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }

    private synchronized void retry() {
        resting = false;
        advance();
    }

    private synchronized void fail(String error) {
        Progress before = requireNonNull(progress);
        if (!before.lastError().equals(error)) {
            LOG.warn("Watch {} of {}: {}", hash, spec.target(), error);
            progress = new Progress(before.deliveredIndex(), error);
            progressed.run();
        }
    }

    /** Starts no more runs. The result completes once the last has ended. */
    synchronized CompletableFuture<Void> retire(Duration grace) {
        retired = true;
        untaken = null;
        timer.cancel();
        Attempt attempt = running;
        if (attempt != null) {
            timer = agenda.after(grace, () -> attempt.abort("the watch was removed"));
        }
        return idle;
    }
}
