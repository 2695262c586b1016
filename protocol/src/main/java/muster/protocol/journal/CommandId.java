package muster.protocol.journal;

import java.time.Instant;
import java.util.random.RandomGenerator;

/**
 * Minted where a command enters the cluster, and kept by every resend. Identifiers sort by deadline, so that those past
 * it are cheap to forget.
 */
public record CommandId(long deadlineMillis, long nonce) implements Comparable<CommandId> {

    public static CommandId until(Instant deadline, RandomGenerator random) {
        return new CommandId(deadline.toEpochMilli(), random.nextLong());
    }

    public boolean expiredAt(Instant time) {
        return time.toEpochMilli() > deadlineMillis;
    }

    @Override
    public int compareTo(CommandId other) {
        int byDeadline = Long.compare(deadlineMillis, other.deadlineMillis);
        return byDeadline != 0 ? byDeadline : Long.compare(nonce, other.nonce);
    }
}
