package muster.scheduler.place;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.random.RandomGenerator;
import muster.protocol.allocation.Allocation;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.ClusterState;
import muster.scheduler.match.Census;
import muster.scheduler.match.Distinctness;
import muster.scheduler.match.NodeFilter;
import muster.scheduler.reconcile.Request;
import muster.scheduler.reconcile.Succession;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Finds nodes for the allocations of one group of one version. */
final class NodeSearch {
    private static final int SAMPLE = 12;
    private static final int SAMPLE_WITH_PREFERENCES = 100;

    /** @param ranking best first, and never empty */
    record Found(List<Score> ranking, Tally tally, SortedMap<String, Integer> available) {}

    private final GroupSpec group;
    private final Rooms rooms;
    private final RandomGenerator random;
    private final Demand demand;
    private final NodeFilter filter;
    private final Distinctness distinctness;
    private final Evictions evictions;
    private final Scorer scorer;

    private @Nullable NodeRing ring;
    private boolean evicting;
    private boolean hopeless;
    private Tally failure = new Tally();

    NodeSearch(
            ClusterState state,
            JobVersion version,
            GroupSpec group,
            Rooms rooms,
            Census census,
            RandomGenerator random) {
        this.group = group;
        this.rooms = rooms;
        this.random = random;
        demand = new Demand(group);
        filter = new NodeFilter(version.spec(), group);
        distinctness = new Distinctness(version.spec(), group, census);
        evictions = new Evictions(state, version);
        scorer = new Scorer(version.spec(), group, demand, census, evictions);
    }

    Demand demand() {
        return demand;
    }

    /** Forgets that every node was tried in vain. */
    void retry() {
        hopeless = false;
        failure = new Tally();
    }

    @Nullable
    Found find(Request request) {
        Succession succession = request.succession();
        if (request.nodeId() != null) {
            Found found = onNode(request.nodeId(), succession, evictions.areAllowed(), new Tally());
            return found != null ? found : onNode(request.nodeId(), succession, false, failure);
        }
        Allocation previous = succession.previous();
        boolean sticks =
                (group.ephemeralDisk().sticky() || group.ephemeralDisk().migrate())
                        && succession.reschedules().isEmpty();
        // The room that a displaced allocation leaves is on a node that the ring may have forgotten.
        if (previous != null
                && (sticks || (succession.displaced() != null && (hopeless || !scorer.hasPreferences())))) {
            Found found = onNode(previous.nodeId(), succession, false, new Tally());
            if (found != null) {
                return found;
            }
        }
        return anywhere(succession);
    }

    /** Why requests failed. */
    PlacementMetrics failure(int failed) {
        return failure.metrics(ring == null ? TreePMap.empty() : ring.available(), Math.max(0, failed - 1), List.of());
    }

    @Nullable
    Found anywhere(Succession succession) {
        if (hopeless) {
            return null;
        }
        Found found = ring == null ? null : sample(ring, succession, new Tally());
        if (found == null) {
            found = sampleAfresh(succession);
        }
        if (found == null && !evicting && evictions.areAllowed()) {
            evicting = true;
            found = sampleAfresh(succession);
        }
        hopeless = found == null;
        return found;
    }

    /** Before giving up, every node gets another look: that also gives each its reason. */
    private @Nullable Found sampleAfresh(Succession succession) {
        ring = new NodeRing(rooms, filter, random);
        failure = new Tally();
        return sample(ring, succession, failure);
    }

    private @Nullable Found sample(NodeRing from, Succession succession, Tally tally) {
        int size = scorer.hasPreferences() ? SAMPLE_WITH_PREFERENCES : SAMPLE;
        List<Candidate> candidates = new ArrayList<>();
        while (candidates.size() < size) {
            Room room = from.take(tally);
            if (room == null) {
                break;
            }
            Candidate candidate = consider(room, evicting, tally);
            if (candidate != null) {
                candidates.add(candidate);
            }
        }
        candidates.forEach(candidate -> from.putBack(candidate.room()));
        if (evicting
                && candidates.stream().anyMatch(candidate -> candidate.victims().isEmpty())) {
            candidates.removeIf(candidate -> !candidate.victims().isEmpty());
        }
        return candidates.isEmpty() ? null : new Found(scorer.rank(candidates, succession), tally, from.available());
    }

    private @Nullable Found onNode(String nodeId, Succession succession, boolean mayEvict, Tally tally) {
        Room room = rooms.of(nodeId);
        Candidate candidate = room.acceptsWork() && filter.admits(room.info()) ? consider(room, mayEvict, tally) : null;
        return candidate == null
                ? null
                : new Found(scorer.rank(List.of(candidate), succession), tally, TreePMap.empty());
    }

    private @Nullable Candidate consider(Room room, boolean mayEvict, Tally tally) {
        String objection = distinctness.objection(room.info());
        if (objection != null) {
            tally.filtered(room.info(), objection);
            return null;
        }
        String shortage = room.shortage(demand);
        List<Allocation> victims = List.of();
        if (shortage != null) {
            victims = mayEvict ? evictions.makingRoom(room, demand) : null;
            if (victims == null) {
                tally.exhausted(room.info(), shortage);
                return null;
            }
        }
        tally.fits();
        return new Candidate(room, victims);
    }
}
