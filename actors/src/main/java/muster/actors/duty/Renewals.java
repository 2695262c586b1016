package muster.actors.duty;

import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import muster.actors.time.Ticker;

/** When each session and each lock was last renewed. One that has not been asked after yet counts as renewed. Any thread may call it. */
final class Renewals {
    private final Map<String, Long> renewedAt = new ConcurrentHashMap<>();
    private final Ticker ticker;

    Renewals(Ticker ticker) {
        this.ticker = ticker;
    }

    void renew(String sessionId) {
        renewedAt.replace(sessionId, ticker.millis());
    }

    /** For when the leader may have missed renewals. */
    void renewAll() {
        renewedAt.clear();
    }

    void forget(String sessionId) {
        renewedAt.remove(sessionId);
    }

    /** Counted back from now on the steady clock, so that a step of the wall clock ends no session. */
    Instant latest(String sessionId) {
        long at = renewedAt.computeIfAbsent(sessionId, id -> ticker.millis());
        return ticker.wall().minusMillis(ticker.millis() - at);
    }
}
