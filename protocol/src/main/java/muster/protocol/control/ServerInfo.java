package muster.protocol.control;

import muster.protocol.entity.Ids;

/**
 * How one server is reached.
 *
 * @param serfPort the port on which servers talk to each other
 * @param rpcAddress the host and port that clients dial
 */
public record ServerInfo(
        String name,
        String region,
        String datacenter,
        String host,
        int serfPort,
        String rpcAddress,
        String httpAddress,
        String version) {
    /** The name by which Nomad's commands know it, which no server of another region has. */
    public String fullName() {
        return name + "." + region;
    }

    public String id() {
        return Ids.derivedFrom(fullName());
    }
}
