package muster.client.discovery.definition;

import java.time.Duration;
import muster.client.discovery.check.Cadence;
import muster.client.discovery.check.Probe;
import muster.protocol.agent.CheckStatus;
import org.jspecify.annotations.Nullable;

/**
 * A check as its author wrote it.
 *
 * @param serviceId empty for a check of the whole node
 * @param initial its status until it has a result; null for critical
 * @param deregisterAfter how long it may be critical before its service is removed; zero for ever
 */
public record CheckDefinition(
        String id,
        String name,
        String serviceId,
        String notes,
        Probe probe,
        Cadence cadence,
        @Nullable CheckStatus initial,
        Duration deregisterAfter) {}
