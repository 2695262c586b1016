package muster.actors.entity;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import muster.actors.wire.Late;
import muster.actors.wire.Post;
import muster.actors.wire.RejectedWriteException;
import muster.actors.wire.Rejection;
import muster.actors.wire.Submit;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.persistence.codec.Codec;
import muster.persistence.plugin.EntityState;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The commands that wait at one entity. It decides all that wait as one write, and answers them when the write is
 * stored. It outlives the entity's recoveries, so a failed write costs its commands only a second decision.
 */
public final class Desk {
    static final int CAPACITY = 4096;

    private static final Logger LOG = LoggerFactory.getLogger(Desk.class);

    /** A command in the write under way. It has no refusal if it made events or changed nothing. */
    private record Decided(Submit submit, @Nullable Refusal refusal) {}

    private final EntityId entity;
    private final Post post;
    private final RandomGenerator random;
    private final Deque<Submit> waiting = new ArrayDeque<>();
    private final Set<CommandId> present = new HashSet<>();
    private final List<Decided> underWay = new ArrayList<>();

    public Desk(EntityId entity, Post post, RandomGenerator random) {
        this.entity = entity;
        this.post = post;
        this.random = random;
    }

    public void receive(Submit submit) {
        if (waiting.size() >= CAPACITY && !present.contains(submit.submission().id())) {
            send(submit, new Refusal(Refusal.Code.OVERLOADED, "%d commands wait for %s".formatted(CAPACITY, entity)));
        } else if (present.add(submit.submission().id())) {
            waiting.add(submit);
        }
    }

    public boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    /** Decides as many waiting commands as fit in one write. Returns null if none needs the sequencer's word. */
    public @Nullable SizedWrite decide(EntityState state, ClusterState view, Instant now) {
        Deliberation deliberation = new Deliberation(entity, state.state(), view, now);
        long bytes = 0;
        while (!waiting.isEmpty()) {
            Submit submit = waiting.getFirst();
            Outcome known = knownOutcome(submit.submission().id(), view, now);
            if (known != null) {
                answer(waiting.removeFirst(), known);
                continue;
            }
            long added = consider(submit, deliberation, bytes);
            if (added < 0) {
                break;
            }
            waiting.removeFirst();
            bytes += added;
        }
        return underWay.isEmpty()
                ? null
                : new SizedWrite(deliberation.toWrite(state.mark(), random.nextLong() | 1), (int) bytes);
    }

    private static @Nullable Outcome knownOutcome(CommandId command, ClusterState view, Instant now) {
        Outcome applied = view.ledger().outcomes().get(command);
        return applied == null && command.expiredAt(now) ? Late.REFUSAL : applied;
    }

    /** Returns the bytes that the command adds to the write, or -1 if it must wait for the next. */
    private long consider(Submit submit, Deliberation deliberation, long bytesSoFar) {
        Submission submission = submit.submission();
        try {
            Decision<?> decision = deliberation.consider(submission.command());
            if (decision.events().isEmpty()) {
                underWay.add(new Decided(submit, decision.refusal()));
                return 0;
            }
            Write.Part part = new Write.Part(submission.id(), submission.origin(), List.copyOf(decision.events()));
            long bytes = Codec.PARTS.sizeOf(part);
            if (bytes > SizedWrite.MOST_BYTES) {
                underWay.add(new Decided(submit, tooLarge(bytes)));
                return 0;
            }
            if (bytesSoFar + bytes > SizedWrite.MOST_BYTES) {
                return -1;
            }
            deliberation.adopt(part);
            underWay.add(new Decided(submit, null));
            return bytes;
        } catch (RuntimeException e) {
            LOG.error(
                    "{} cannot decide {}",
                    entity,
                    submission.command().getClass().getSimpleName(),
                    e);
            underWay.add(new Decided(submit, new Refusal(Refusal.Code.INVALID, "cannot be carried out: " + e)));
            return 0;
        }
    }

    public static Refusal tooLarge(long bytes) {
        return new Refusal(
                Refusal.Code.TOO_LARGE,
                "the change takes %d bytes, and the limit is %d".formatted(bytes, SizedWrite.MOST_BYTES));
    }

    /** The write is stored, and the view includes it. Whoever sent a command that is in it sees that in their own. */
    public void stored(SizedWrite write, ClusterState view) {
        Set<CommandId> written =
                write.write().parts().stream().map(Write.Part::command).collect(Collectors.toSet());
        for (Decided decided : underWay) {
            CommandId command = decided.submit().submission().id();
            Outcome outcome = view.ledger().outcomes().get(command);
            if (!written.contains(command)) {
                Outcome own = requireNonNullElse(decided.refusal(), new Outcome.Unchanged(view.index()));
                answer(decided.submit(), requireNonNullElse(outcome, own));
            } else if (outcome == null) {
                answer(decided.submit(), Late.REFUSAL);
            } else {
                present.remove(command);
            }
        }
        underWay.clear();
    }

    /** The write was rejected, or its fate is unknown. */
    public void failed(Throwable failure) {
        Rejection rejection =
                Stages.causeOf(failure) instanceof RejectedWriteException rejected ? rejected.rejection() : null;
        Collections.reverse(underWay);
        for (Decided decided : underWay) {
            if (rejection != null && decided.submit().submission().id().equals(rejection.culprit())) {
                answer(decided.submit(), rejection.refusal());
            } else {
                waiting.addFirst(decided.submit());
            }
        }
        underWay.clear();
    }

    private void answer(Submit submit, Outcome outcome) {
        present.remove(submit.submission().id());
        send(submit, outcome);
    }

    private void send(Submit submit, Outcome outcome) {
        post.toServer(submit.replyTo(), new ToServer.Answer(submit.submission().id(), outcome));
    }
}
