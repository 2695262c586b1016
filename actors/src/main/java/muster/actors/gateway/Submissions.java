package muster.actors.gateway;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import muster.actors.entity.Desk;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.Post;
import muster.actors.wire.Submit;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.persistence.codec.Codec;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Entry;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Submission;
import org.jspecify.annotations.Nullable;

/** Sends this server's commands to their entities, again and again under one identifier, until each has an outcome. */
public final class Submissions implements Submitter {
    static final Duration DEADLINE = Duration.ofSeconds(15);
    static final int CAPACITY = 20_000;
    /** A frame, less its envelope. What is smaller reaches its entity, which applies the limit on a write. */
    private static final long MOST_MESSAGE_BYTES = (4 << 20) - (16 << 10);

    private static final long FIRST_RESEND_MILLIS = 500;
    private static final long LONGEST_RESEND_MILLIS = 2000;

    private static final class Pending {
        final Submission submission;
        final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        final long since;
        final AtomicInteger sends = new AtomicInteger();
        volatile long sentAt;
        boolean fitsMessage;
        /** Known, and waiting only for this server's view to include it. */
        volatile @Nullable Outcome answer;

        Pending(Submission submission, long since) {
            this.submission = submission;
            this.since = since;
            sentAt = since;
        }
    }

    private final Map<CommandId, Pending> pending = new ConcurrentSkipListMap<>();
    private final AtomicInteger count = new AtomicInteger();
    private final Post post;
    private final Contact contact;
    private final View view;
    private final Ticker ticker;
    private final Random random;

    Submissions(Post post, Contact contact, View view, Ticker ticker, Random random) {
        this.post = post;
        this.contact = contact;
        this.view = view;
        this.ticker = ticker;
        this.random = random;
    }

    @Override
    public CompletionStage<Outcome> submit(Command<?> command, Origin origin) {
        Submission submission = new Submission(CommandId.until(ticker.wall().plus(DEADLINE), random), origin, command);
        Refusal refusal = refusalAtOnce();
        if (refusal != null) {
            return CompletableFuture.completedFuture(refusal);
        }
        Pending entry = new Pending(submission, ticker.millis());
        count.incrementAndGet();
        pending.put(submission.id(), entry);
        send(entry);
        return entry.outcome;
    }

    private @Nullable Refusal refusalAtOnce() {
        String problem = contact.journalProblem();
        if (problem != null) {
            return new Refusal(Refusal.Code.UNAVAILABLE, problem);
        }
        if (count.get() >= CAPACITY) {
            return new Refusal(Refusal.Code.OVERLOADED, "%d writes are waiting on this server".formatted(CAPACITY));
        }
        return null;
    }

    public int waiting() {
        return count.get();
    }

    void answered(ToServer.Answer answer) {
        Pending entry = pending.get(answer.command());
        // A full entity cannot tell whether it has taken another copy, so only a command that was sent once is surely
        // refused.
        boolean crowdedOut = answer.outcome() instanceof Refusal refusal && refusal.code() == Refusal.Code.OVERLOADED;
        if (entry != null && !(crowdedOut && entry.sends.get() > 1)) {
            entry.answer = answer.outcome();
            Stages.whenDone(
                    view.reached(answer.outcome().reached()), state -> finish(entry, answer.outcome()), failure -> {});
        }
    }

    /** A command that takes effect gets no answer from its entity: the view shows it sooner. */
    void follow(ViewUpdate update) {
        for (Entry applied : update.entries()) {
            Pending entry = pending.get(applied.command());
            Outcome outcome =
                    entry == null ? null : update.after().ledger().outcomes().get(applied.command());
            if (entry != null && outcome != null) {
                finish(entry, outcome);
            }
        }
    }

    /** The server is stopping, so nobody will hear the outcomes. */
    public void abandonAll() {
        Refusal stopping =
                new Refusal(Refusal.Code.UNAVAILABLE, "this server is shutting down; the write may still take effect");
        pending.values().forEach(entry -> finish(entry, requireNonNullElse(entry.answer, stopping)));
    }

    void resendAll() {
        pending.values().forEach(this::send);
    }

    void tick() {
        long now = ticker.millis();
        String problem = contact.journalProblem();
        for (Pending entry : pending.values()) {
            long age = now - entry.since;
            if (problem != null || age > DEADLINE.toMillis()) {
                finish(entry, requireNonNullElse(entry.answer, unconfirmed()));
            } else if (now - entry.sentAt >= Math.min(LONGEST_RESEND_MILLIS, Math.max(FIRST_RESEND_MILLIS, age / 3))) {
                resend(entry);
            }
        }
    }

    /** Remoting drops an oversized message without a word. Its size is worked out only now, since that is costly. */
    private void resend(Pending entry) {
        if (!entry.fitsMessage) {
            long bytes = Codec.SUBMISSIONS.sizeOf(entry.submission);
            if (bytes > MOST_MESSAGE_BYTES) {
                finish(entry, requireNonNullElse(entry.answer, Desk.tooLarge(bytes)));
                return;
            }
            entry.fitsMessage = true;
        }
        send(entry);
    }

    private Refusal unconfirmed() {
        return new Refusal(Refusal.Code.UNAVAILABLE, contact.explainDelay() + "; the write may still take effect");
    }

    private void send(Pending entry) {
        if (entry.answer == null && contact.serving() != null) {
            entry.sentAt = ticker.millis();
            entry.sends.incrementAndGet();
            post.toEntity(new Submit(entry.submission, post.self()));
        }
    }

    private void finish(Pending entry, Outcome outcome) {
        if (pending.remove(entry.submission.id()) != null) {
            count.decrementAndGet();
            entry.outcome.complete(outcome);
        }
    }
}
