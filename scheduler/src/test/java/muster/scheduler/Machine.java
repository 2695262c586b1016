package muster.scheduler;

import java.util.List;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeNetwork;
import muster.protocol.node.SampleNodes;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Describes a node for a test. */
final class Machine {
    private final NodeInfo sample;
    private String datacenter = "dc1";
    private String nodeClass = "";
    private String pool = "default";
    private PSortedMap<String, String> meta = TreePMap.empty();
    private Capacity reserved = Capacity.NONE;
    private NodeNetwork network;

    Machine(String name) {
        this(name, 4000, 8192);
    }

    Machine(String name, long cpuMhz, long memoryMb) {
        sample = SampleNodes.node(name, cpuMhz, memoryMb);
        network = sample.network();
    }

    Machine in(String name) {
        datacenter = name;
        return this;
    }

    Machine ofClass(String name) {
        nodeClass = name;
        return this;
    }

    Machine inPool(String name) {
        pool = name;
        return this;
    }

    Machine meta(String key, String value) {
        meta = meta.plus(key, value);
        return this;
    }

    Machine reserving(long cpuMhz, long memoryMb) {
        reserved = new Capacity(cpuMhz, memoryMb, 0);
        return this;
    }

    Machine ports(int min, int max, Integer... reservedPorts) {
        network = new NodeNetwork(network.device(), network.address(), min, max, List.of(reservedPorts));
        return this;
    }

    NodeInfo info() {
        return new NodeInfo(
                sample.id(),
                sample.name(),
                datacenter,
                nodeClass,
                pool,
                sample.httpAddress(),
                sample.attributes(),
                meta,
                sample.drivers(),
                sample.total(),
                reserved,
                sample.cpuCores(),
                network,
                TreePMap.empty());
    }
}
