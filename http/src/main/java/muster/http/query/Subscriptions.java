package muster.http.query;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import muster.http.edge.Timers;
import muster.protocol.fold.ViewUpdate;

/** Tells followers of new results. A query is evaluated once for all its followers, and only if its rows changed. */
public final class Subscriptions {
    /** An evaluation that takes longer than this is followed by a rest, so one busy query cannot take a core. */
    private static final Duration COSTLY = Duration.ofMillis(20);

    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private final Results results;
    private final Executor pool;
    private final Timers timers;
    private final Map<Query, Topic> topics = new HashMap<>();
    private final ScopeIndex<Topic> byScope = new ScopeIndex<>();

    private static final class Topic {
        final Query query;
        final Set<Follower> followers = new LinkedHashSet<>();
        boolean refreshing;
        boolean changedMeanwhile;

        Topic(Query query) {
            this.query = query;
        }
    }

    public Subscriptions(Results results, Executor pool, Timers timers) {
        this.results = results;
        this.pool = pool;
        this.timers = timers;
    }

    /** Follows the results whose index is above {@code after}, until the follower is closed. */
    public Follower follow(Query query, long after) {
        Follower follower = new Follower(after, leaving -> leave(query, leaving));
        synchronized (this) {
            topics.computeIfAbsent(query, this::open).followers.add(follower);
        }
        // Read after joining, so that no change falls between the two.
        CompletionStage<Result> current = results.refresh(query);
        current.whenComplete(follower::offer);
        return follower;
    }

    private Topic open(Query query) {
        Topic topic = new Topic(query);
        query.scopes().forEach(scope -> byScope.add(scope, topic));
        return topic;
    }

    private synchronized void leave(Query query, Follower follower) {
        Topic topic = topics.get(query);
        if (topic != null && topic.followers.remove(follower) && topic.followers.isEmpty()) {
            topics.remove(query);
            query.scopes().forEach(scope -> byScope.remove(scope, topic));
        }
    }

    /** Runs on the thread that folds, so it only marks what is due. */
    public synchronized void changed(ViewUpdate update) {
        if (topics.isEmpty()) {
            return;
        }
        Set<Topic> touched = new HashSet<>();
        if (update.replacesAll()) {
            touched.addAll(topics.values());
        } else {
            update.rows().forEach(row -> byScope.collect(row, touched));
        }
        for (Topic topic : touched) {
            topic.changedMeanwhile = true;
            if (!topic.refreshing) {
                topic.refreshing = true;
                pool.execute(() -> refresh(topic));
            }
        }
    }

    private void refresh(Topic topic) {
        synchronized (this) {
            topic.refreshing = topic.changedMeanwhile && !topic.followers.isEmpty();
            topic.changedMeanwhile = false;
            if (!topic.refreshing) {
                return;
            }
        }
        long began = System.nanoTime();
        CompletionStage<Result> latest = results.refresh(topic.query);
        latest.whenComplete((result, failure) -> {
            Duration took = Duration.ofNanos(System.nanoTime() - began);
            followersOf(topic).forEach(follower -> follower.offer(result, failure));
            Runnable again = () -> pool.execute(() -> refresh(topic));
            if (took.compareTo(COSTLY) > 0) {
                timers.after(Collections.min(List.of(took, LONGEST_REST)), again);
            } else {
                again.run();
            }
        });
    }

    private synchronized List<Follower> followersOf(Topic topic) {
        return List.copyOf(topic.followers);
    }

    /** How many different queries are followed. */
    public synchronized int topics() {
        return topics.size();
    }
}
