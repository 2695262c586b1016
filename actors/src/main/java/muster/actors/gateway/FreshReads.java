package muster.actors.gateway;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.protocol.control.UnavailableException;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * Makes reads wait for the leader's commit index. One question is out at a time, and all reads that arrive meanwhile
 * share the next: an answer to a question asked before a read began could be too old for it.
 */
final class FreshReads {
    static final long PATIENCE_MILLIS = 7000;
    private static final long RESEND_MILLIS = 500;

    private static final class Question {
        final CompletableFuture<ClusterState> answer = new CompletableFuture<>();
        final long serial;
        final long since;
        long sentAt;

        Question(long serial, long since) {
            this.serial = serial;
            this.since = since;
        }
    }

    private final boolean confirmed;
    private final AtomicLong serials;
    private final Contact contact;
    private final View view;
    private final Ticker ticker;
    private @Nullable Question out;
    private @Nullable Question next;

    FreshReads(boolean confirmed, AtomicLong serials, Contact contact, View view, Ticker ticker) {
        this.confirmed = confirmed;
        this.serials = serials;
        this.contact = contact;
        this.view = view;
        this.ticker = ticker;
    }

    CompletionStage<ClusterState> read() {
        String problem = contact.journalProblem();
        if (problem != null) {
            return CompletableFuture.failedFuture(new UnavailableException(problem));
        }
        synchronized (this) {
            Question mine = next != null ? next : new Question(serials.incrementAndGet(), ticker.millis());
            next = mine;
            if (out == null) {
                askNext();
            }
            return mine.answer;
        }
    }

    void answered(ToServer.CommitIndex commit) {
        if (isOut(commit.serial())) {
            Stages.whenDone(
                    view.reached(commit.index()),
                    state -> retire(commit.serial()).ifPresent(answer -> answer.complete(state)),
                    failure -> {});
        }
    }

    synchronized void resend() {
        if (out != null) {
            out.sentAt = ticker.millis();
            contact.tell(new ToLeader.AskIndex(contact.self(), out.serial, confirmed));
        }
    }

    void tick() {
        long hopeless = 0;
        synchronized (this) {
            long now = ticker.millis();
            if (out != null && (now - out.since > PATIENCE_MILLIS || contact.journalProblem() != null)) {
                hopeless = out.serial;
            } else if (out != null && now - out.sentAt >= RESEND_MILLIS) {
                resend();
            }
        }
        retire(hopeless)
                .ifPresent(answer -> answer.completeExceptionally(new UnavailableException(contact.explainDelay())));
    }

    private synchronized boolean isOut(long serial) {
        return out != null && out.serial == serial;
    }

    /** Returns the answer for the caller to complete outside the lock, since that runs the readers' code. */
    private synchronized Optional<CompletableFuture<ClusterState>> retire(long serial) {
        Question question = out;
        if (question == null || question.serial != serial) {
            return Optional.empty();
        }
        askNext();
        return Optional.of(question.answer);
    }

    private void askNext() {
        out = next;
        next = null;
        resend();
    }
}
