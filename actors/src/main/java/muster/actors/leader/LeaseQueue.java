package muster.actors.leader;

import java.util.ArrayDeque;
import java.util.Deque;

/** Holds back answers that rest on the leader's word alone until its lease covers them. */
final class LeaseQueue {
    private static final int CAPACITY = 10_000;

    /** An answer, and the earliest renewal that can vouch for it. */
    private record Held(long needs, Runnable send) {}

    private final Seat seat;
    private final Deque<Held> held = new ArrayDeque<>();

    LeaseQueue(Seat seat) {
        this.seat = seat;
    }

    void whenLeased(long now, Runnable send) {
        hold(new Held(now - Seat.LEASE_MILLIS + 1, send));
    }

    /** Waits for a renewal that begins after now. */
    void whenConfirmed(long now, Runnable send) {
        hold(new Held(now + 1, send));
    }

    private void hold(Held answer) {
        if (seat.confirmedAt() >= answer.needs()) {
            answer.send().run();
            return;
        }
        // Whoever asked for a dropped answer asks again.
        if (held.size() >= CAPACITY) {
            held.removeFirst();
        }
        held.add(answer);
        seat.hurry();
    }

    void release() {
        for (int waiting = held.size(); waiting > 0; waiting--) {
            hold(held.removeFirst());
        }
    }
}
