package muster.http.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import muster.http.edge.ApiException;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.control.History;
import muster.protocol.entity.Event;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;

/** One request's look-ups in the journal, up to a state. They block, so they belong on the audit's own threads. */
final class Past {
    private final History history;
    private final ClusterState state;
    private final Map<Long, Optional<Entry>> byIndex = new HashMap<>();
    private final Map<String, Optional<JobId>> owners = new HashMap<>();
    private volatile boolean abandoned;

    Past(History history, ClusterState state) {
        this.history = history;
        this.state = state;
    }

    ClusterState state() {
        return state;
    }

    /** Makes the next look-up fail, so that nothing more is read for a caller that has left. */
    void abandon() {
        abandoned = true;
    }

    <T> T await(CompletionStage<T> stage) {
        if (abandoned) {
            throw new ApiException(408, "the caller left");
        }
        return stage.toCompletableFuture().join();
    }

    /** Newest first, over everything up to the state. */
    Search back() {
        return Search.backFrom(state.index());
    }

    Found step(Search search, int limit) {
        return await(history.search(search, limit));
    }

    List<Entry> find(Search search, int most, Predicate<Entry> wanted) {
        List<Entry> entries = new ArrayList<>();
        Search rest = search;
        for (int stride = most; entries.size() < most && !rest.isExhausted(); stride = Math.min(1024, 4 * stride)) {
            Found found = step(rest, stride);
            found.entries().stream()
                    .filter(wanted)
                    .limit((long) most - entries.size())
                    .forEach(entries::add);
            rest = found.rest();
        }
        entries.forEach(entry -> byIndex.put(entry.index(), Optional.of(entry)));
        return entries;
    }

    Optional<Entry> first(Search search, Predicate<Entry> wanted) {
        return find(search, 1, wanted).stream().findFirst();
    }

    Optional<Entry> first(Search search, Class<? extends Event<?>> type) {
        return first(search.with(Term.type(type)), entry -> true);
    }

    /** Empty if it is before retention. */
    Optional<Entry> entry(long index) {
        if (!byIndex.containsKey(index)) {
            byIndex.put(index, first(Search.between(index, index), entry -> true));
        }
        return byIndex.getOrDefault(index, Optional.empty());
    }

    /** The entries of the allocations whose identifiers start so, which takes at least a short identifier. */
    List<Entry> ofAllocation(Search search, String id, int most) {
        return find(search.with(Term.allocation(id)), most, entry -> concerns(entry, id));
    }

    static boolean concerns(Entry entry, String allocationId) {
        return entry.event() instanceof AllocationEvent event && event.id().startsWith(allocationId);
    }

    /** Once an allocation has been collected, only its placement still tells whose it was. */
    Optional<JobId> ownerOf(String allocationId) {
        Allocation present = state.allocation(allocationId);
        if (present != null) {
            return Optional.of(present.job());
        }
        return owners.computeIfAbsent(
                allocationId,
                id -> ofAllocation(back().with(Term.type(AllocationEvent.AllocationPlaced.class)), id, 1).stream()
                        .findFirst()
                        .map(entry -> placedBy(entry).job()));
    }

    static Allocation placedBy(Entry placement) {
        return ((AllocationEvent.AllocationPlaced) placement.event()).allocation();
    }
}
