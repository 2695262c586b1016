package muster.actors;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.actors.time.Reminder;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.persistence.Stages;
import muster.persistence.history.Archivist;
import muster.persistence.history.Storage;
import muster.persistence.index.Indexer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's chores in the journal: checkpoints, retention and the audit index. Each blocks, and does nothing on a follower. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    private final View view;
    private final Supplier<Storage> storage;
    private final BooleanSupplier leads;
    private final Duration retention;
    private final Ticker ticker;
    private final Indexer indexer = new Indexer();
    private final Reminder archiveTrouble = new Reminder();
    private final Reminder indexTrouble = new Reminder();
    private volatile boolean archiveOnHold;

    Upkeep(View view, Supplier<Storage> storage, BooleanSupplier leads, Duration retention, Ticker ticker) {
        this.view = view;
        this.storage = storage;
        this.leads = leads;
        this.retention = retention;
        this.ticker = ticker;
    }

    void archive() {
        archiveOnHold = !succeeds(
                "checkpoints and retention are",
                archiveTrouble,
                journal -> new Archivist(journal, retention).tend(view.snapshot(), ticker.wall()));
    }

    boolean isArchiveOnHold() {
        return archiveOnHold;
    }

    void extendIndex() {
        succeeds(
                "the audit index is",
                indexTrouble,
                journal -> indexer.catchUp(journal, view.snapshot().position()));
    }

    void trimIndex() {
        succeeds("the audit index is", indexTrouble, indexer::followRetention);
    }

    private boolean succeeds(String subject, Reminder trouble, Consumer<Storage> chore) {
        try {
            if (leads.getAsBoolean()) {
                chore.accept(storage.get());
            }
            return true;
        } catch (RuntimeException e) {
            if (trouble.isDue(ticker.millis())) {
                LOG.warn("{} on hold: {}", subject, Stages.messageOf(e));
            }
            return false;
        }
    }
}
