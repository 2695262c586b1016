package muster.protocol.catalog;

import java.util.List;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.job.JobId;
import muster.protocol.row.Row;

/**
 * A service of a live allocation, with the tags and meta that apply now.
 *
 * @param inCatalog whether its provider is Consul. Otherwise it is read through Nomad's {@code /v1/services}.
 * @param nodeId the node that runs the allocation
 * @param nodeKey that node's key in the catalog
 */
public record JobService(
        boolean inCatalog,
        JobId job,
        String allocationId,
        String nodeId,
        String nodeKey,
        String datacenter,
        LocalService service,
        List<LocalCheck> checks) {

    /** What the keys of all instances of one service of Nomad's provider start with. */
    public static String keyPrefix(String namespace, String name) {
        return Row.compound(namespace, name, "");
    }

    public String key() {
        return keyPrefix(job.namespace(), service.name()) + service.id();
    }
}
