package muster.scheduler.place;

import java.util.List;
import java.util.function.ToLongFunction;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.task.Lifecycle;
import muster.scheduler.match.NodeFilter;

/** What one allocation of a group takes of a node. */
final class Demand {
    private final GroupSpec group;
    private final List<Port> staticPorts;
    private final List<Port> dynamicPorts;
    private final long cores;
    private final Capacity withoutCores;

    Demand(GroupSpec group) {
        this.group = group;
        List<Port> ports = NodeFilter.portsOf(group);
        staticPorts = ports.stream().filter(port -> port.value() > 0).toList();
        dynamicPorts = ports.stream().filter(port -> port.value() == 0).toList();
        cores = peak(Resources::cores);
        withoutCores = new Capacity(
                peak(Resources::cpu),
                peak(Resources::memoryMb),
                group.ephemeralDisk().sizeMb());
    }

    List<Port> staticPorts() {
        return staticPorts;
    }

    List<Port> dynamicPorts() {
        return dynamicPorts;
    }

    long cores() {
        return cores;
    }

    /** A whole core counts as its share of the node's MHz. */
    Capacity on(NodeInfo node) {
        if (cores == 0) {
            return withoutCores;
        }
        long perCore = node.total().cpuMhz() / Math.max(1, node.cpuCores());
        long cpu = peak(resources -> resources.cores() > 0 ? resources.cores() * perCore : resources.cpu());
        return new Capacity(cpu, withoutCores.memoryMb(), withoutCores.diskMb());
    }

    /** The tasks before and after the main ones never run with them, so the three phases share one claim. */
    private long peak(ToLongFunction<Resources> amount) {
        long throughout = 0;
        long before = 0;
        long during = 0;
        long after = 0;
        for (TaskSpec task : group.tasks()) {
            long wanted = amount.applyAsLong(task.resources());
            Lifecycle lifecycle = task.lifecycle();
            if (lifecycle == null || lifecycle.hook() == Lifecycle.Hook.POSTSTART) {
                during += wanted;
            } else if (lifecycle.hook() == Lifecycle.Hook.POSTSTOP) {
                after += wanted;
            } else if (lifecycle.sidecar()) {
                throughout += wanted;
            } else {
                before += wanted;
            }
        }
        return throughout + Math.max(during, Math.max(before, after));
    }
}
