package muster.actors.membership;

import java.util.Optional;
import muster.actors.time.Reminder;
import muster.actors.time.Ticker;
import muster.persistence.Stages;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this server can reach the journal. It logs when that changes. */
public final class JournalHealth {
    private static final Logger LOG = LoggerFactory.getLogger(JournalHealth.class);
    /** One failed request is no outage: a ring loses one whenever a node goes. */
    private static final long OUTAGE_AFTER_MILLIS = 2500;

    private record Trouble(long since, String message) {}

    private final Ticker ticker;
    private final Reminder reminder = new Reminder();
    private volatile @Nullable Trouble trouble;
    private volatile @Nullable String verdict;

    public JournalHealth(Ticker ticker) {
        this.ticker = ticker;
    }

    public void reached() {
        trouble = null;
        if (reminder.clear()) {
            LOG.info("the journal is available");
        }
    }

    /** Notes the failure of an attempt that began at the given steady time. */
    public void failed(RuntimeException failure, long began) {
        Trouble earlier = trouble;
        trouble = new Trouble(earlier == null ? began : earlier.since(), Stages.messageOf(failure));
        remind();
    }

    /** Notes that this server can never use the journal again, however well it reaches it. */
    public void giveUp(String why) {
        verdict = why;
    }

    /** Says what the trouble is, if it lasts and has not been said lately. */
    public void remind() {
        problem()
                .filter(any -> reminder.isDue(ticker.millis()))
                .ifPresent(problem -> LOG.warn("{}; still trying", problem));
    }

    public Optional<String> problem() {
        if (verdict != null) {
            return Optional.of(verdict);
        }
        return Optional.ofNullable(trouble)
                .filter(known -> ticker.millis() - known.since() >= OUTAGE_AFTER_MILLIS)
                .map(Trouble::message);
    }
}
