package muster.protocol.agent;

import java.util.SortedMap;

/**
 * An agent, as a node of the catalog.
 *
 * @param id lasts as long as the agent's data folder
 * @param clientId the node that it runs tasks as, or empty if it is only a server
 */
public record AgentNode(
        String id,
        String name,
        String address,
        String datacenter,
        SortedMap<String, String> meta,
        boolean server,
        String clientId) {}
