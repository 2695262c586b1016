package muster.protocol.agent;

import java.util.List;
import java.util.SortedMap;

/**
 * A job's {@code service} block as the client of one allocation resolved it.
 *
 * @param provider "consul" or "nomad"
 * @param canaryTags stand in for the service's tags while the allocation is a canary, unless there are none
 * @param canaryMeta likewise for its meta
 * @param checks each with the output of the moment at which it took its status
 */
public record AllocatedService(
        String provider,
        LocalService service,
        List<String> canaryTags,
        SortedMap<String, String> canaryMeta,
        List<LocalCheck> checks) {

    public LocalService registered(boolean canary) {
        return new LocalService(
                service.id(),
                service.name(),
                canary && !canaryTags.isEmpty() ? canaryTags : service.tags(),
                service.address(),
                service.port(),
                canary && !canaryMeta.isEmpty() ? canaryMeta : service.meta(),
                service.taggedAddresses(),
                service.weights(),
                service.enableTagOverride());
    }
}
