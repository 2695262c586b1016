package muster.scheduler.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.placement.Spread;
import muster.scheduler.match.Census;

/** One {@code spread} block: how much a node would help to share a group out as the block asks. */
final class Spreading {
    private static final String OTHERS = "*";

    private final Census.Counts counts;
    private final int weight;
    /** The number of allocations that each target should get. Empty for an even spread. */
    private final Map<String, Double> shares = new HashMap<>();

    Spreading(Spread spread, GroupSpec group, Census census) {
        counts = census.by(group.name(), spread.attribute());
        weight = spread.weight();
        spread.targets().forEach(target -> shares.put(target.value(), target.percent() * group.count() / 100.0));
        int assigned =
                spread.targets().stream().mapToInt(Spread.Target::percent).sum();
        if (!shares.isEmpty()) {
            shares.putIfAbsent(OTHERS, Math.max(0, 100 - assigned) * group.count() / 100.0);
        }
    }

    int weight() {
        return weight;
    }

    /** Rates a node from -1 to 1, against the other candidates. A node without the attribute gets the least. */
    ToDoubleFunction<NodeInfo> among(List<Candidate> candidates) {
        ToDoubleFunction<String> byValue = shares.isEmpty() ? evenly(candidates) : towardsTargets();
        return node -> {
            String value = counts.valueOn(node);
            return value == null ? -1 : byValue.applyAsDouble(value);
        };
    }

    private ToDoubleFunction<String> evenly(List<Candidate> candidates) {
        int fewest = Integer.MAX_VALUE;
        int most = 0;
        for (Candidate candidate : candidates) {
            String value = counts.valueOn(candidate.room().info());
            if (value != null) {
                fewest = Math.min(fewest, counts.of(value));
                most = Math.max(most, counts.of(value));
            }
        }
        int least = fewest;
        double range = (double) most - fewest;
        return value -> {
            int excess = counts.of(value) - least;
            return excess == 0 ? 1 : -0.5 - 0.5 * excess / range;
        };
    }

    private ToDoubleFunction<String> towardsTargets() {
        int usedByOthers = counts.total(value -> !shares.containsKey(value));
        return value -> {
            boolean named = shares.containsKey(value);
            double share = shares.getOrDefault(named ? value : OTHERS, 0.0);
            int used = named ? counts.of(value) : usedByOthers;
            return used < share ? 1 - 0.5 * used / share : -1;
        };
    }
}
