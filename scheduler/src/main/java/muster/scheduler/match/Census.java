package muster.scheduler.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import muster.protocol.node.NodeInfo;
import org.jspecify.annotations.Nullable;

/** Counts one job's allocations by any property of their nodes, and keeps the counts current as a plan grows. */
public final class Census {
    private record Change(String group, NodeInfo node, int delta) {}

    private record Question(@Nullable String group, String attribute) {}

    private final String region;
    private final List<Change> changes = new ArrayList<>();
    private final Map<Question, Counts> answers = new HashMap<>();

    public Census(String region) {
        this.region = region;
    }

    public void add(String group, NodeInfo node, int delta) {
        Change change = new Change(group, node, delta);
        changes.add(change);
        answers.values().forEach(counts -> counts.apply(change));
    }

    /** The counts of one group or, if {@code group} is null, of the whole job. */
    public Counts by(@Nullable String group, String attribute) {
        return answers.computeIfAbsent(new Question(group, attribute), question -> {
            Counts counts = new Counts(group, NodeProperty.parse(attribute, region));
            changes.forEach(counts::apply);
            return counts;
        });
    }

    /** How many allocations there are for each value of one property. */
    public static final class Counts {
        private final @Nullable String group;
        private final NodeProperty property;
        private final Map<String, Integer> byValue = new HashMap<>();

        private Counts(@Nullable String group, NodeProperty property) {
            this.group = group;
            this.property = property;
        }

        public @Nullable String valueOn(NodeInfo node) {
            return property.of(node);
        }

        public int of(String value) {
            return byValue.getOrDefault(value, 0);
        }

        public int total(Predicate<String> values) {
            return byValue.entrySet().stream()
                    .filter(entry -> values.test(entry.getKey()))
                    .mapToInt(Map.Entry::getValue)
                    .sum();
        }

        private void apply(Change change) {
            String value = group == null || group.equals(change.group()) ? valueOn(change.node()) : null;
            if (value != null) {
                byValue.merge(value, change.delta(), Integer::sum);
            }
        }
    }
}
