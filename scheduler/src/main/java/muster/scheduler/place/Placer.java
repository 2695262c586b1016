package muster.scheduler.place;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.Placement;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.ClusterState;
import muster.scheduler.match.Census;
import muster.scheduler.reconcile.Needs;
import muster.scheduler.reconcile.Request;
import muster.scheduler.reconcile.Succession;
import org.pcollections.TreePMap;

/** Turns a job's needs into steps on nodes. */
public final class Placer {
    private static final int SCORES_KEPT = 3;
    /** Scores are most of an allocation's size, so in a larger plan each keeps only that of its own node. */
    private static final int SMALL_PLAN = 20;

    private record GroupVersion(String group, int version) {}

    private final ClusterState state;
    private final JobVersion wanted;
    private final Needs needs;
    private final String evaluationId;
    private final RandomGenerator random;
    private final NodeSteps steps;
    private final Rooms rooms;
    private final Census census;
    private final Map<GroupVersion, NodeSearch> searches = new HashMap<>();
    private final List<Placements.Eviction> evictions = new ArrayList<>();
    private boolean roomWasFreed;

    /** @param steps those of {@code needs} must be in it already; the placer adds its own */
    public Placer(
            ClusterState state,
            JobVersion wanted,
            Needs needs,
            String evaluationId,
            RandomGenerator random,
            NodeSteps steps) {
        this.state = state;
        this.wanted = wanted;
        this.needs = needs;
        this.evaluationId = evaluationId;
        this.random = random;
        this.steps = steps;
        rooms = new Rooms(state);
        census = new Census(wanted.spec().region());
    }

    public Placements place() {
        if (!needs.requests().isEmpty()) {
            takeStock();
        }
        List<Request> unplaced = placeAll(needs.requests());
        // What a later request displaced may be the room that an earlier one lacked.
        while (!unplaced.isEmpty() && roomWasFreed) {
            roomWasFreed = false;
            searches.values().forEach(NodeSearch::retry);
            unplaced = placeAll(unplaced);
        }
        return account(unplaced);
    }

    private void takeStock() {
        for (Needs.Step step : needs.steps()) {
            Allocation before = step.before();
            if (before.isLive() && !step.event().amend(before).isLive()) {
                rooms.of(before.nodeId()).release(before);
            }
        }
        for (Allocation allocation : needs.staying()) {
            census.add(
                    allocation.group(),
                    requireNonNull(state.node(allocation.nodeId())).info(),
                    1);
        }
    }

    private List<Request> placeAll(List<Request> requests) {
        List<Request> unplaced = new ArrayList<>();
        for (Request request : requests) {
            if (!placeOne(request)) {
                unplaced.add(request);
            }
        }
        return unplaced;
    }

    private boolean placeOne(Request request) {
        Allocation displaced = request.succession().displaced();
        if (displaced != null) {
            Room vacated = rooms.of(displaced.nodeId());
            vacated.release(displaced);
            census.add(displaced.group(), vacated.info(), -1);
        }
        NodeSearch search = searchFor(request.version(), request.group());
        NodeSearch.Found found = search.find(request);
        if (found != null) {
            commit(request, found, search.demand());
            roomWasFreed |= displaced != null;
        } else if (displaced != null) {
            Room vacated = rooms.of(displaced.nodeId());
            vacated.restore(displaced);
            census.add(displaced.group(), vacated.info(), 1);
        }
        return found != null;
    }

    private void commit(Request request, NodeSearch.Found found, Demand demand) {
        String id = Ids.next(random);
        Succession succession = request.succession();
        Allocation previous = succession.previous();
        if (previous != null && succession.stopReason() != null) {
            steps.add(previous.nodeId(), succession.stopReason().stop(previous));
        }
        Candidate chosen = found.ranking().get(0).candidate();
        Room room = chosen.room();
        chosen.victims().forEach(victim -> evict(victim, room, id, request));
        int scoresKept = Math.min(found.ranking().size(), needs.requests().size() <= SMALL_PLAN ? SCORES_KEPT : 1);
        Placement placement = new Placement(
                room.claim(demand, state.settings().scheduler().memoryOversubscription(), random),
                found.tally().metrics(found.available(), 0, found.ranking().subList(0, scoresKept)),
                previous == null ? null : previous.id(),
                succession.reschedules(),
                chosen.victims().stream().map(Allocation::id).toList());
        Assignment assignment =
                new Assignment(request.version().ref(), evaluationId, request.deploymentId(), request.canary());
        String nodeId = room.info().id();
        String group = request.group().name();
        steps.add(
                nodeId,
                new AllocationEvent.AllocationPlaced(new Allocation(
                        id, nodeId, group, request.index(), assignment, placement, Desire.RUN, ClientReport.NONE)));
        census.add(group, room.info(), 1);
    }

    private void evict(Allocation victim, Room room, String intruderId, Request request) {
        room.release(victim);
        roomWasFreed = true;
        steps.add(
                victim.nodeId(),
                new AllocationEvent.AllocationStopped(victim.id(), "Preempted by alloc ID " + intruderId, intruderId));
        evictions.add(new Placements.Eviction(victim.id(), request.group().name()));
    }

    private Placements account(List<Request> unplaced) {
        SortedMap<String, Integer> queued = new TreeMap<>();
        unplaced.forEach(request -> queued.merge(request.group().name(), 1, Integer::sum));
        SortedMap<String, PlacementMetrics> failures = new TreeMap<>();
        for (Request request : unplaced) {
            failures.computeIfAbsent(
                    request.group().name(),
                    group -> searchFor(request.version(), request.group()).failure(queued.getOrDefault(group, 0)));
        }
        for (GroupSpec group : needs.unmatched()) {
            NodeSearch search = searchFor(wanted, group);
            search.anywhere(Succession.NONE);
            failures.put(group.name(), search.failure(0));
        }
        return new Placements(TreePMap.from(queued), TreePMap.from(failures), List.copyOf(evictions));
    }

    private NodeSearch searchFor(JobVersion version, GroupSpec group) {
        return searches.computeIfAbsent(
                new GroupVersion(group.name(), version.number()),
                key -> new NodeSearch(state, version, group, rooms, census, random));
    }
}
