package muster.protocol.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import muster.protocol.job.JobId;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.text.Glob;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * A name under which jobs and variables are kept apart, and what its jobs may use.
 *
 * @param defaultPool the node pool of jobs that name none, or empty
 */
public record Namespace(
        String name,
        String description,
        SortedMap<String, String> meta,
        Choice drivers,
        Choice networkModes,
        String defaultPool,
        Choice pools) {

    public static final Namespace DEFAULT = named(JobId.DEFAULT_NAMESPACE, "Default shared namespace");

    /** Patterns of what may be used, none meaning anything, and of what may not. */
    public record Choice(List<String> allowed, List<String> denied) {
        public static final Choice ANY = new Choice(List.of(), List.of());

        boolean admits(String name) {
            Predicate<String> matches = pattern -> Glob.of(pattern).matches(name);
            return (allowed.isEmpty() || allowed.stream().anyMatch(matches))
                    && denied.stream().noneMatch(matches);
        }
    }

    public static Namespace named(String name, String description) {
        return new Namespace(name, description, TreePMap.empty(), Choice.ANY, Choice.ANY, "", Choice.ANY);
    }

    /** Why the job may not run here, or null if it may. */
    public @Nullable String objectionTo(JobSpec job) {
        List<String> used = new ArrayList<>();
        if (!job.nodePool().equals(defaultPool.isEmpty() ? NodePool.DEFAULT : defaultPool)
                && !pools.admits(job.nodePool())) {
            used.add("node pool \"%s\"".formatted(job.nodePool()));
        }
        for (GroupSpec group : job.groups()) {
            group.tasks().stream()
                    .filter(task -> !drivers.admits(task.driver()))
                    .forEach(task -> used.add("task driver \"%s\"".formatted(task.driver())));
            group.networks().stream()
                    .map(network -> network.mode().isEmpty() ? "host" : network.mode())
                    .filter(mode -> !networkModes.admits(mode))
                    .forEach(mode -> used.add("network mode \"%s\"".formatted(mode)));
        }
        return used.isEmpty()
                ? null
                : "%s is not allowed in namespace \"%s\"".formatted(String.join(" and ", new TreeSet<>(used)), name);
    }
}
