package muster.scheduler.place;

import java.util.EnumMap;
import java.util.Map;
import muster.protocol.evaluation.PlacementMetrics;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** How well a node suits an allocation: the mean of the parts that apply, each from -1 to 1. */
final class Score {
    enum Part {
        FIT("binpack"),
        ANTI_AFFINITY("job-anti-affinity"),
        RESCHEDULE_PENALTY("node-reschedule-penalty"),
        AFFINITY("node-affinity"),
        SPREAD("allocation-spread"),
        PREEMPTION("preemption");

        private final String label;

        Part(String label) {
            this.label = label;
        }
    }

    private final Candidate candidate;
    private final Map<Part, Double> parts = new EnumMap<>(Part.class);
    private double sum;
    private double mean;

    Score(Candidate candidate) {
        this.candidate = candidate;
    }

    Candidate candidate() {
        return candidate;
    }

    /** A part that is zero has no opinion, and does not dilute the others. */
    void add(Part part, double value) {
        if (value != 0 || part == Part.FIT) {
            parts.put(part, value);
            sum += value;
            mean = sum / parts.size();
        }
    }

    double value() {
        return mean;
    }

    PlacementMetrics.NodeScore describe() {
        PSortedMap<String, Double> named = TreePMap.empty();
        for (Map.Entry<Part, Double> part : parts.entrySet()) {
            named = named.plus(part.getKey().label, part.getValue());
        }
        return new PlacementMetrics.NodeScore(candidate.room().info().id(), value(), named);
    }
}
