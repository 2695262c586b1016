package muster.http.event;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import muster.protocol.control.ControlPlane;
import muster.protocol.fold.ViewUpdate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the view's steps into notices, once for all readers, and only for the topics that have any. */
public final class EventFeed implements AutoCloseable {
    public static final long DEFAULT_BUFFER_BYTES = 8L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(EventFeed.class);
    private static final int MOST_WAITING_ENTRIES = 16_384;

    private final Executor pool;
    private final RecentNotices recent;
    private final Map<Topic, Integer> readers = new EnumMap<>(Topic.class);
    private final Set<Sleeper> sleepers = new HashSet<>();
    private final Deque<ViewUpdate> inbox = new ArrayDeque<>();
    private final Runnable stopListening;
    private int waitingEntries;
    private long received;
    private boolean publishing;

    /** A reader that has had everything. Its alarm rings when one of its topics has news. */
    record Sleeper(Selection selection, CompletableFuture<Void> alarm) {}

    public EventFeed(ControlPlane control, Executor pool, long bufferBytes) {
        this.pool = pool;
        recent = new RecentNotices(bufferBytes);
        stopListening = control.listen(this::changed);
        synchronized (this) {
            received = Math.max(received, control.view().index());
        }
    }

    /** Runs on the thread that folds, so it only queues. */
    private synchronized void changed(ViewUpdate update) {
        received = update.after().index();
        if (readers.isEmpty()) {
            return;
        }
        if (!update.isConsecutive() || waitingEntries > MOST_WAITING_ENTRIES) {
            // The view jumped, or this feed is far behind: readers get the missing part from the journal.
            inbox.clear();
            waitingEntries = 0;
            readers.keySet().forEach(topic -> recent.lose(topic, received));
            pool.execute(() -> wake(EnumSet.allOf(Topic.class)));
            return;
        }
        inbox.add(update);
        waitingEntries += update.entries().size();
        if (!publishing) {
            publishing = true;
            pool.execute(this::publish);
        }
    }

    private void publish() {
        List<ViewUpdate> updates;
        Set<Topic> topics = EnumSet.noneOf(Topic.class);
        synchronized (this) {
            updates = List.copyOf(inbox);
            inbox.clear();
            waitingEntries = 0;
            topics.addAll(readers.keySet());
            publishing = !updates.isEmpty();
            if (!publishing) {
                return;
            }
        }
        Set<Topic> news = EnumSet.noneOf(Topic.class);
        updates.forEach(update -> news.addAll(publish(update, topics)));
        wake(news);
        pool.execute(this::publish);
    }

    /** Returns the topics that have news. */
    private Set<Topic> publish(ViewUpdate update, Set<Topic> wanted) {
        Set<Topic> touched = EnumSet.noneOf(Topic.class);
        wanted.stream()
                .filter(topic -> update.replacesAll()
                        || update.rows().stream()
                                .anyMatch(row -> row.table() == topic.subjects().table()))
                .forEach(touched::add);
        List<Notice> notices = new ArrayList<>();
        try {
            if (!touched.isEmpty()) {
                update.changes().forEach(change -> notices.addAll(Notice.of(change, touched)));
            }
        } catch (RuntimeException e) {
            LOG.error(
                    "the events up to index {} could not be encoded",
                    update.after().index(),
                    e);
            synchronized (this) {
                touched.forEach(topic -> recent.lose(topic, update.after().index()));
            }
        }
        synchronized (this) {
            recent.add(notices, update.after().index());
        }
        return touched;
    }

    private void wake(Set<Topic> news) {
        List<Sleeper> woken = new ArrayList<>();
        synchronized (this) {
            if (!news.isEmpty()) {
                sleepers.stream()
                        .filter(sleeper ->
                                !Collections.disjoint(sleeper.selection().topics(), news))
                        .forEach(woken::add);
                woken.forEach(sleepers::remove);
            }
        }
        woken.forEach(sleeper -> sleeper.alarm().complete(null));
    }

    /** Returns the index after which the selection's notices are sure to be made. */
    synchronized long join(Selection selection) {
        for (Topic topic : selection.topics()) {
            if (readers.merge(topic, 1, Integer::sum) == 1) {
                recent.lose(topic, received);
            }
        }
        return received;
    }

    synchronized void leave(Selection selection) {
        selection
                .topics()
                .forEach(topic -> readers.computeIfPresent(topic, (same, count) -> count == 1 ? null : count - 1));
        if (readers.isEmpty()) {
            recent.shrinkTo(0);
        }
    }

    /** What follows the index, or null if some of it is no longer here. If it is nothing yet, the alarm will ring. */
    synchronized RecentNotices.@Nullable Stretch read(Selection selection, long after, CompletableFuture<Void> alarm) {
        if (!recent.covers(selection, after)) {
            return null;
        }
        RecentNotices.Stretch stretch = recent.after(selection, after);
        if (stretch.notices().isEmpty()) {
            sleepers.add(new Sleeper(selection, alarm));
        }
        return stretch;
    }

    synchronized void forget(Selection selection, CompletableFuture<Void> alarm) {
        sleepers.remove(new Sleeper(selection, alarm));
    }

    public synchronized long bufferedBytes() {
        return recent.bytes();
    }

    @Override
    public void close() {
        stopListening.run();
    }
}
