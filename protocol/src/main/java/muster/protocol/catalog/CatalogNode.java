package muster.protocol.catalog;

import java.util.Locale;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import org.pcollections.PSortedMap;

/** The state of a catalog entity: one node, with what its agent or the API has registered on it. */
public record CatalogNode(
        NodeIdentity identity,
        Membership membership,
        PSortedMap<String, LocalService> services,
        PSortedMap<String, LocalCheck> checks) {
    /** The check that says whether a node's agent is alive. */
    public static final String LIVENESS_CHECK = "serfHealth";
    /** The name and the identifier of the service that servers provide. */
    public static final String SERVER_SERVICE = "consul";
    /** The identifiers of the services and checks of jobs start so, and no others do. */
    public static final String JOB_PREFIX = "_nomad-";

    /** Names of nodes and services match in any case, as they do in DNS. */
    public static String keyOf(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public static EntityId entity(String name) {
        return new EntityId(EntityKind.CATALOG, keyOf(name));
    }

    CatalogNode withServices(PSortedMap<String, LocalService> changed) {
        return new CatalogNode(identity, membership, changed, checks);
    }

    CatalogNode withChecks(PSortedMap<String, LocalCheck> changed) {
        return new CatalogNode(identity, membership, services, changed);
    }
}
