package muster.client.discovery.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import muster.client.discovery.definition.WatchSpec;
import muster.client.discovery.run.Agenda;
import muster.protocol.agent.AwaitResults;
import muster.protocol.agent.DeclareWatches;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The watches of one agent's configuration, by the hash of their definitions, so that a reload is a set difference. */
public final class Watches {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);
    private static final CompletableFuture<Void> NOBODY = CompletableFuture.completedFuture(null);

    private final Agenda agenda;
    private final Handlers handlers;
    private final Runnable undeclared;
    private Set<String> denied = Set.of();
    private final SortedMap<String, WatchRunner> runners = new TreeMap<>();

    /** Removed watches whose handlers still run. One that comes back waits for that run. */
    private final Map<String, CompletableFuture<Void>> retiring = new ConcurrentHashMap<>();

    /** {@code undeclared} runs when the {@link #declaration} has changed. It must not block. */
    public Watches(Agenda agenda, Handlers handlers, Runnable undeclared) {
        this.agenda = agenda;
        this.handlers = handlers;
        this.undeclared = undeclared;
    }

    /** Touches no watch that stays. Returns whether any came or went. */
    public synchronized boolean configure(List<WatchSpec> wanted) {
        Map<String, WatchSpec> byHash = new HashMap<>();
        wanted.forEach(spec -> byHash.put(spec.hash(), spec));
        List<String> removed = runners.keySet().stream()
                .filter(hash -> !byHash.containsKey(hash))
                .toList();
        removed.forEach(this::retire);
        byHash.keySet().removeAll(runners.keySet());
        byHash.forEach((hash, spec) -> runners.put(
                hash, new WatchRunner(spec, agenda, handlers, undeclared, retiring.getOrDefault(hash, NOBODY))));
        if (removed.isEmpty() && byHash.isEmpty()) {
            return false;
        }
        LOG.info(
                "Watches: {} added, {} removed, {} kept",
                byHash.size(),
                removed.size(),
                runners.size() - byHash.size());
        undeclared.run();
        return true;
    }

    private void retire(String hash) {
        CompletableFuture<Void> idle = requireNonNull(runners.remove(hash)).retire(WatchRunner.GRACE);
        retiring.put(hash, idle);
        var unused = idle.thenRun(() -> retiring.remove(hash, idle));
    }

    public synchronized List<DeclareWatches.Declared> declaration() {
        return runners.values().stream().map(WatchRunner::declared).toList();
    }

    /** Lets the watches begin that were waiting for their cursors. Returns whether there were any. */
    public synchronized boolean resume(DeclareWatches.Answer answer) {
        boolean any = false;
        for (Map.Entry<String, DeclareWatches.Progress> stored : answer.stored().entrySet()) {
            WatchRunner runner = runners.get(stored.getKey());
            any |= runner != null && runner.resumeFrom(stored.getValue());
        }
        return any;
    }

    public synchronized List<AwaitResults.Interest> interests() {
        return runners.values().stream()
                .flatMap(runner -> runner.interest().stream())
                .toList();
    }

    public synchronized void offer(AwaitResults.Answer answer) {
        answer.denied().stream()
                .filter(hash -> !denied.contains(hash) && runners.containsKey(hash))
                .forEach(hash -> LOG.warn(
                        "The watch of {} gets no results: its token may not read that",
                        requireNonNull(runners.get(hash)).declared().target()));
        denied = Set.copyOf(answer.denied());
        for (AwaitResults.Result result : answer.results()) {
            WatchRunner runner = runners.get(result.hash());
            if (runner != null) {
                runner.offer(result);
            }
        }
    }

    /** Starts no more runs, and ends those that outlast {@code grace}. The result completes when none is left. */
    public synchronized CompletableFuture<Void> stop(Duration grace) {
        return CompletableFuture.allOf(
                runners.values().stream().map(runner -> runner.retire(grace)).toArray(CompletableFuture<?>[]::new));
    }
}
