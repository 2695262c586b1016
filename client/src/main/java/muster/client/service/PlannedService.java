package muster.client.service;

import java.util.List;
import java.util.SortedMap;
import muster.client.discovery.check.Cadence;
import muster.client.discovery.check.Test;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.spec.service.Check;

/**
 * A {@code service} block of one allocation, with every reference resolved.
 *
 * @param task the task that it is written in, or empty if it is the group's
 */
record PlannedService(
        String task,
        String provider,
        LocalService service,
        List<String> canaryTags,
        SortedMap<String, String> canaryMeta,
        List<PlannedCheck> checks) {

    /** @param first how it stands until it has run */
    record PlannedCheck(LocalCheck first, Test test, Cadence cadence, Check written) {}
}
