package muster.protocol.node;

import java.util.List;

/** The address on which a node's tasks listen, and the ports that they may get. */
public record NodeNetwork(
        String device, String address, int minDynamicPort, int maxDynamicPort, List<Integer> reservedPorts) {}
