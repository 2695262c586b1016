package muster.client.discovery.definition;

import java.util.List;
import muster.protocol.agent.LocalService;

/** A service as its author wrote it, with the checks that were written inside it. */
public record ServiceDefinition(LocalService service, List<CheckDefinition> checks) {}
