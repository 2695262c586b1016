package muster.scheduler.match;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.placement.Constraint;
import org.jspecify.annotations.Nullable;

/** The {@code distinct_hosts} and {@code distinct_property} constraints that bind one group. */
public final class Distinctness {
    private static final String HOSTS = "distinct_hosts";
    private static final String PROPERTY = "distinct_property";
    private static final Pattern LIMIT = Pattern.compile("\\d{1,9}");

    private record Rule(Constraint constraint, Census.Counts counts, int limit) {}

    private final List<Rule> rules = new ArrayList<>();

    public Distinctness(JobSpec job, GroupSpec group, Census census) {
        job.constraints().forEach(constraint -> add(constraint, null, census));
        NodeFilter.constraintsOf(group).forEach(constraint -> add(constraint, group.name(), census));
    }

    static boolean governs(Constraint constraint) {
        return constraint.operator().equals(HOSTS) || constraint.operator().equals(PROPERTY);
    }

    /** Why the node may not take one more allocation, or null if it may. */
    public @Nullable String objection(NodeInfo node) {
        for (Rule rule : rules) {
            String attribute = rule.constraint().attribute();
            String value = rule.counts().valueOn(node);
            if (value == null) {
                return "missing property \"" + attribute + "\"";
            }
            int used = rule.counts().of(value);
            if (used >= rule.limit()) {
                return rule.constraint().operator().equals(HOSTS)
                        ? HOSTS
                        : PROPERTY + ": " + attribute + "=" + value + " used by " + used + " allocs";
            }
        }
        return null;
    }

    private void add(Constraint constraint, @Nullable String group, Census census) {
        String value = constraint.value();
        if (constraint.operator().equals(HOSTS) && !value.equalsIgnoreCase("false")) {
            rules.add(new Rule(constraint, census.by(group, NodeProperty.NODE_ID), 1));
        } else if (constraint.operator().equals(PROPERTY)) {
            int limit = LIMIT.matcher(value).matches() ? Integer.parseInt(value) : 1;
            rules.add(new Rule(constraint, census.by(group, constraint.attribute()), limit));
        }
    }
}
