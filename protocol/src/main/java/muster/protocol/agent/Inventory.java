package muster.protocol.agent;

import java.util.List;

/** All that an agent has from its configuration and its API. The services of jobs are in their allocations. */
public record Inventory(AgentNode node, List<LocalService> services, List<LocalCheck> checks) {}
