package muster.protocol.agent;

import java.util.List;

/** Asks for what a DNS name stands for. Names and tags match in any case. */
public record Resolve(Kind kind, String name, String tag) {

    public enum Kind {
        SERVICE,
        NODE
    }

    /** A node, or an instance of a service none of whose checks is critical. An empty address means the node's. */
    public record Location(String node, String nodeAddress, String address, int port, int weight) {}

    public record Answer(List<Location> locations) {}
}
