package muster.scheduler.match;

import static muster.protocol.evaluation.PlacementMetrics.MISSING_DRIVERS;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.protocol.node.DriverInfo;
import muster.protocol.node.HostVolume;
import muster.protocol.node.NodeInfo;
import muster.protocol.settings.NodePool;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.text.Glob;
import org.jspecify.annotations.Nullable;

/** Whether a group may run on a node, judged by what the node is and not by what runs there. */
public final class NodeFilter {
    private static final String DEFAULT_HOST_NETWORK = "default";

    private record Rule(Predicate<NodeInfo> holds, String otherwise) {}

    private final String pool;
    private final List<Glob> datacenters;
    private final List<Rule> rules = new ArrayList<>();

    public NodeFilter(JobSpec job, GroupSpec group) {
        pool = job.nodePool();
        datacenters = job.datacenters().stream().map(Glob::of).toList();
        addConstraints(job.constraints(), job.region());
        rules.add(new Rule(node -> hasDrivers(node, group), MISSING_DRIVERS));
        addConstraints(constraintsOf(group), job.region());
        for (VolumeRequest volume : group.volumes().values()) {
            rules.add(new Rule(node -> offers(node, volume), "missing compatible host volumes"));
        }
        for (Network network : group.networks()) {
            if (network.isolates()) {
                String attribute = Network.attributeOf(network.mode());
                rules.add(new Rule(node -> node.attributes().containsKey(attribute), "missing network"));
            }
        }
        addWhatNoNodeOffers(group);
    }

    /** Whether the node is in the job's pool and datacenters. Other nodes are not even counted as evaluated. */
    public boolean inScope(NodeInfo node) {
        if (!pool.equals(node.nodePool()) && !pool.equals(NodePool.ALL)) {
            return false;
        }
        for (Glob datacenter : datacenters) {
            if (datacenter.matches(node.datacenter())) {
                return true;
            }
        }
        return false;
    }

    /** The first rule that the node breaks, or null. */
    public @Nullable String objection(NodeInfo node) {
        for (Rule rule : rules) {
            if (!rule.holds().test(node)) {
                return rule.otherwise();
            }
        }
        return null;
    }

    public boolean admits(NodeInfo node) {
        return inScope(node) && objection(node) == null;
    }

    /** A driver may be unhealthy for a while, which is no reason to stop what it already runs. */
    public boolean admitsButForDrivers(NodeInfo node) {
        return inScope(node)
                && rules.stream()
                        .allMatch(rule -> rule.otherwise().equals(MISSING_DRIVERS)
                                || rule.holds().test(node));
    }

    /** The group's constraints and those of its tasks. */
    static List<Constraint> constraintsOf(GroupSpec group) {
        List<Constraint> all = new ArrayList<>(group.constraints());
        group.tasks().forEach(task -> all.addAll(task.constraints()));
        return all;
    }

    /** The group's ports, and those that its tasks ask for in the older way. */
    public static List<Port> portsOf(GroupSpec group) {
        return Stream.concat(
                        group.networks().stream(),
                        group.tasks().stream().flatMap(task -> task.resources().networks().stream()))
                .flatMap(network -> network.ports().stream())
                .toList();
    }

    private void addConstraints(List<Constraint> constraints, String region) {
        for (Constraint constraint : constraints) {
            if (!Distinctness.governs(constraint)) {
                rules.add(new Rule(
                        Operators.condition(constraint.attribute(), constraint.operator(), constraint.value(), region),
                        constraint.toString()));
            }
        }
    }

    private void addWhatNoNodeOffers(GroupSpec group) {
        if (group.tasks().stream().anyMatch(task -> !task.resources().devices().isEmpty())) {
            rules.add(new Rule(node -> false, "missing devices"));
        }
        for (Port port : portsOf(group)) {
            if (!port.hostNetwork().isEmpty() && !port.hostNetwork().equals(DEFAULT_HOST_NETWORK)) {
                rules.add(new Rule(
                        node -> false,
                        "missing host network \"%s\" for port \"%s\"".formatted(port.hostNetwork(), port.label())));
            }
        }
    }

    private static boolean offers(NodeInfo node, VolumeRequest wanted) {
        HostVolume volume = node.hostVolumes().get(wanted.source());
        return wanted.type().equals("host") && volume != null && (wanted.readOnly() || !volume.readOnly());
    }

    private static boolean hasDrivers(NodeInfo node, GroupSpec group) {
        for (TaskSpec task : group.tasks()) {
            DriverInfo driver = node.drivers().get(task.driver());
            if (driver == null || !driver.detected() || !driver.healthy()) {
                return false;
            }
        }
        return true;
    }
}
