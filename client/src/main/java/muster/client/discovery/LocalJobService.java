package muster.client.discovery;

import java.util.List;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;

/** A service that a job on this node has in Consul's catalog. */
public record LocalJobService(LocalService service, List<LocalCheck> checks) {}
