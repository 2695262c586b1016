package muster.actors.gateway;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.RejectedWriteException;
import muster.actors.wire.Rejection;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.persistence.plugin.JournalBackend;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.control.UnavailableException;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Takes the writes of this server's entities to the sequencer. An entity has at most one under way. */
public final class PendingWrites implements JournalBackend {
    private static final long RESEND_MILLIS = 2000;

    private static final class Pending {
        final SizedWrite write;
        final CompletableFuture<Void> stored = new CompletableFuture<>();
        final long since;
        volatile long sentAt;

        Pending(SizedWrite write, long since) {
            this.write = write;
            this.since = since;
        }
    }

    private final Map<Long, Pending> pending = new ConcurrentSkipListMap<>();
    private final Contact contact;
    private final View view;
    private final Ticker ticker;

    PendingWrites(Contact contact, View view, Ticker ticker) {
        this.contact = contact;
        this.view = view;
        this.ticker = ticker;
    }

    @Override
    public CompletionStage<Void> append(SizedWrite write) {
        Pending entry = new Pending(write, ticker.millis());
        pending.put(write.write().mark(), entry);
        send(entry);
        return entry.stored;
    }

    @Override
    public CompletionStage<ClusterState> view() {
        return view.opened().thenApply(source -> view.state());
    }

    void settled(ToServer.Settled settled) {
        Rejection rejection = settled.rejection();
        Stages.whenDone(
                view.reached(settled.index()),
                state -> finish(settled.mark(), rejection == null ? null : new RejectedWriteException(rejection)),
                failure -> {});
    }

    /** Safe at any time: the sequencer knows a write that it has stored by its mark. */
    void resendAll() {
        pending.values().forEach(this::send);
    }

    void tick() {
        long now = ticker.millis();
        pending.forEach((mark, entry) -> {
            if (now - entry.since > Submissions.DEADLINE.toMillis()) {
                finish(mark, new UnavailableException(contact.explainDelay()));
            } else if (now - entry.sentAt >= RESEND_MILLIS) {
                send(entry);
            }
        });
    }

    private void send(Pending entry) {
        entry.sentAt = ticker.millis();
        contact.tell(new ToLeader.Append(contact.self(), entry.write));
    }

    private void finish(long mark, @Nullable RuntimeException failure) {
        Pending entry = pending.remove(mark);
        if (entry != null && failure != null) {
            entry.stored.completeExceptionally(failure);
        } else if (entry != null) {
            entry.stored.complete(null);
        }
    }
}
