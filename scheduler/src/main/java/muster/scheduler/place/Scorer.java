package muster.scheduler.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.RescheduleAttempt;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.scheduler.match.Census;
import muster.scheduler.match.NodeProperty;
import muster.scheduler.match.Operators;
import muster.scheduler.reconcile.Succession;

/** Ranks the candidates for a group's allocations. */
final class Scorer {
    private static final int CURVE_STEPS = 1024;
    /** From StrictMath, so that every server gets the same plan from the same seed. */
    private static final double[] CURVE = IntStream.rangeClosed(0, CURVE_STEPS)
            .mapToDouble(step -> StrictMath.pow(10, (double) step / CURVE_STEPS))
            .toArray();

    private record Liking(Predicate<NodeInfo> holds, int weight) {}

    private final GroupSpec group;
    private final Demand demand;
    private final Evictions evictions;
    private final boolean packs;
    private final Census.Counts siblings;
    private final List<Liking> likings;
    private final List<Spreading> spreadings;
    private final double likingWeight;
    private final double spreadWeight;

    Scorer(JobSpec job, GroupSpec group, Demand demand, Census census, Evictions evictions) {
        this.group = group;
        this.demand = demand;
        this.evictions = evictions;
        packs = evictions.state().settings().scheduler().algorithm() == SchedulerSettings.Algorithm.BINPACK;
        siblings = census.by(group.name(), NodeProperty.NODE_ID);
        likings = Stream.concat(
                        Stream.of(job.affinities(), group.affinities()),
                        group.tasks().stream().map(TaskSpec::affinities))
                .flatMap(List::stream)
                .map(affinity -> new Liking(
                        Operators.condition(affinity.attribute(), affinity.operator(), affinity.value(), job.region()),
                        affinity.weight()))
                .toList();
        spreadings = Stream.concat(job.spreads().stream(), group.spreads().stream())
                .map(spread -> new Spreading(spread, group, census))
                .toList();
        likingWeight =
                likings.stream().mapToInt(liking -> Math.abs(liking.weight())).sum();
        spreadWeight = spreadings.stream().mapToInt(Spreading::weight).sum();
    }

    boolean hasPreferences() {
        return !likings.isEmpty() || !spreadings.isEmpty();
    }

    /** Best first. */
    List<Score> rank(List<Candidate> candidates, Succession succession) {
        List<ToDoubleFunction<NodeInfo>> spreads = spreadings.stream()
                .map(spreading -> spreading.among(candidates))
                .toList();
        List<Score> scores = new ArrayList<>(candidates.size());
        for (Candidate candidate : candidates) {
            NodeInfo node = candidate.room().info();
            Score score = new Score(candidate);
            score.add(Score.Part.FIT, fit(candidate));
            score.add(Score.Part.ANTI_AFFINITY, crowding(node));
            score.add(Score.Part.RESCHEDULE_PENALTY, failedOn(node, succession) ? -1 : 0);
            score.add(Score.Part.AFFINITY, affinity(node));
            score.add(Score.Part.SPREAD, spread(node, spreads));
            score.add(Score.Part.PREEMPTION, harm(candidate.victims()));
            scores.add(score);
        }
        scores.sort(Comparator.comparingDouble(Score::value).reversed());
        return scores;
    }

    /** From 0 to 1. Packing favours a node that ends up full in both CPU and memory, and spreading the opposite. */
    private double fit(Candidate candidate) {
        NodeInfo node = candidate.room().info();
        Capacity left = candidate.room().free().minus(demand.on(node));
        for (Allocation victim : candidate.victims()) {
            left = left.plus(victim.claim().resources());
        }
        Capacity usable = node.usable();
        double slack = (curve(left.cpuMhz(), usable.cpuMhz()) + curve(left.memoryMb(), usable.memoryMb()) - 2) / 18;
        return packs ? 1 - slack : slack;
    }

    /** Ten to the power of the share that is free. Interpolated, since computing powers was most of a plan's cost. */
    private static double curve(long free, long total) {
        double position = total <= 0 ? 0 : CURVE_STEPS * Math.max(0, Math.min(1, (double) free / total));
        int step = Math.min((int) position, CURVE_STEPS - 1);
        return CURVE[step] + (position - step) * (CURVE[step + 1] - CURVE[step]);
    }

    private double crowding(NodeInfo node) {
        int present = siblings.of(node.id());
        return present == 0 ? 0 : Math.max(-1, -(present + 1.0) / group.count());
    }

    private static boolean failedOn(NodeInfo node, Succession succession) {
        for (RescheduleAttempt attempt : succession.reschedules()) {
            if (attempt.previousNode().equals(node.id())) {
                return true;
            }
        }
        return false;
    }

    private double affinity(NodeInfo node) {
        int total = 0;
        for (Liking liking : likings) {
            total += liking.holds().test(node) ? liking.weight() : 0;
        }
        return total == 0 ? 0 : total / likingWeight;
    }

    private double spread(NodeInfo node, List<ToDoubleFunction<NodeInfo>> spreads) {
        double total = 0;
        for (int i = 0; i < spreads.size(); i++) {
            total += spreads.get(i).applyAsDouble(node) * spreadings.get(i).weight();
        }
        return total == 0 ? 0 : total / spreadWeight;
    }

    private double harm(List<Allocation> victims) {
        int priorities = 0;
        for (Allocation victim : victims) {
            priorities += evictions.priorityOf(victim);
        }
        return -priorities / (priorities + 50.0);
    }
}
