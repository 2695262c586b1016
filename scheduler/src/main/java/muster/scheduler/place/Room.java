package muster.scheduler.place;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.PortClaim;
import muster.protocol.node.Capacity;
import muster.protocol.node.Node;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeNetwork;
import muster.protocol.spec.network.Port;
import org.jspecify.annotations.Nullable;

/** One node as the plan so far leaves it. */
final class Room {
    private static final int RANDOM_PORT_TRIES = 20;

    private final Node node;
    private final Set<String> released = new HashSet<>();
    private final Set<Integer> claimedPorts = new HashSet<>();
    private Capacity free;

    Room(Node node) {
        this.node = node;
        free = node.free();
    }

    NodeInfo info() {
        return node.info();
    }

    boolean acceptsWork() {
        return node.acceptsWork();
    }

    Capacity free() {
        return free;
    }

    /** The live allocations that the plan leaves alone. */
    Stream<Allocation> tenants() {
        return node.allocations().values().stream()
                .filter(allocation -> allocation.isLive() && !released.contains(allocation.id()));
    }

    void release(Allocation allocation) {
        if (released.add(allocation.id())) {
            free = free.plus(allocation.claim().resources());
        }
    }

    void restore(Allocation allocation) {
        if (released.remove(allocation.id())) {
            free = free.minus(allocation.claim().resources());
        }
    }

    /** The dimension in which the demand does not fit, or null if it does. */
    @Nullable
    String shortage(Demand demand) {
        for (Port port : demand.staticPorts()) {
            if (!isFree(port.value())) {
                return "network: reserved port collision " + port.label() + "=" + port.value();
            }
        }
        if (!demand.dynamicPorts().isEmpty() && !hasDynamicPorts(demand)) {
            return "network: dynamic port selection failed";
        }
        return demand.cores() > info().cpuCores() ? "cores" : free.lacking(demand.on(info()));
    }

    /** Takes a demand that fits. */
    Claim claim(Demand demand, boolean oversubscribed, RandomGenerator random) {
        List<PortClaim> ports = new ArrayList<>();
        demand.staticPorts().forEach(port -> ports.add(claim(port, port.value())));
        demand.dynamicPorts().forEach(port -> ports.add(claim(port, pickPort(random))));
        Capacity taken = demand.on(info());
        free = free.minus(taken);
        return new Claim(taken, List.copyOf(ports), oversubscribed);
    }

    private PortClaim claim(Port port, int number) {
        claimedPorts.add(number);
        return new PortClaim(port.label(), info().network().address(), number, port.to() < 0 ? number : port.to());
    }

    private boolean hasDynamicPorts(Demand demand) {
        int wanted = demand.dynamicPorts().size();
        int atMostTaken = node.occupancy().ports().size()
                + claimedPorts.size()
                + info().network().reservedPorts().size()
                + demand.staticPorts().size();
        if (info().network().maxDynamicPort() - info().network().minDynamicPort() + 1 - atMostTaken >= wanted) {
            return true;
        }
        return freeDynamicPorts()
                        .filter(number -> demand.staticPorts().stream().noneMatch(port -> port.value() == number))
                        .limit(wanted)
                        .count()
                == wanted;
    }

    /** At random, so that plans made at the same time seldom want the same port. */
    private int pickPort(RandomGenerator random) {
        NodeNetwork network = info().network();
        for (int i = 0; i < RANDOM_PORT_TRIES; i++) {
            int number = random.nextInt(network.minDynamicPort(), network.maxDynamicPort() + 1);
            if (isFree(number)) {
                return number;
            }
        }
        return freeDynamicPorts().findFirst().orElseThrow();
    }

    private IntStream freeDynamicPorts() {
        NodeNetwork network = info().network();
        return IntStream.rangeClosed(network.minDynamicPort(), network.maxDynamicPort())
                .filter(this::isFree);
    }

    private boolean isFree(int port) {
        String holder = node.occupancy().ports().get(port);
        return (holder == null || released.contains(holder))
                && !claimedPorts.contains(port)
                && !info().network().reservedPorts().contains(port);
    }
}
