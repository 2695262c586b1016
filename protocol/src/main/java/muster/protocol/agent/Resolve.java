package muster.protocol.agent;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.schema.Sensitive;

/** Asks for what a DNS name stands for. Names and tags match in any case. What the token may not read does not exist. */
public record Resolve(
        Kind kind, String name, String tag, @Sensitive String token) {
    public Resolve(Kind kind, String name, String tag) {
        this(kind, name, tag, "");
    }

    public Resolve with(String secret) {
        return new Resolve(kind, name, tag, secret);
    }

    public enum Kind {
        SERVICE,
        NODE,
        /** The nodes that have a numeric address, which is the name. */
        ADDRESS
    }

    /** A node, or an instance of a service none of whose checks is critical. Only a node comes with its meta. An empty address means the node's. */
    public record Location(
            String node,
            String nodeAddress,
            String address,
            int port,
            int weight,
            SortedMap<String, String> nodeMeta) {}

    public record Answer(List<Location> locations) {}
}
