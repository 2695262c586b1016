package muster.protocol.control;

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
        String version) {}
