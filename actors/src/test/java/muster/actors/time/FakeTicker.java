package muster.actors.time;

import java.time.Instant;
import muster.protocol.control.MemoryCluster;

/** A clock that moves only when told. */
public final class FakeTicker implements Ticker {
    private long millis;

    public void advance(long by) {
        millis += by;
    }

    @Override
    public Instant wall() {
        return MemoryCluster.START.plusMillis(millis);
    }

    @Override
    public long millis() {
        return millis;
    }
}
