package muster.scheduler.place;

import java.util.List;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Resources;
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
        cores = group.peak(Resources::cores);
        withoutCores = new Capacity(
                group.peak(Resources::cpu),
                group.peak(Resources::memoryMb),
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
        long cpu = group.peak(resources -> resources.cores() > 0 ? resources.cores() * perCore : resources.cpu());
        return new Capacity(cpu, withoutCores.memoryMb(), withoutCores.diskMb());
    }
}
