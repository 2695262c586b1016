package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.view.ClusterState;
import org.pcollections.TreePMap;

/** One row of each shape. A filter is tried on one first, so that a wrong field is refused even while no row exists. */
final class Specimens {
    private static final ListedNode PLACE = new ListedNode(
            new NodeIdentity("", "", "", TreePMap.empty(), TreePMap.empty()),
            TreePMap.empty(),
            TreePMap.singleton("", LocalCheck.BLANK));
    private static final Instance INSTANCE = new Instance(PLACE, LocalService.BLANK);

    static final JsonNode NODE = CatalogJson.node(ClusterState.EMPTY, PLACE, "");
    static final JsonNode SERVICE = CatalogJson.service(ClusterState.EMPTY, PLACE, INSTANCE.service());
    static final JsonNode FLAT = CatalogJson.flat(ClusterState.EMPTY, INSTANCE, "");
    static final JsonNode HEALTH = CatalogJson.health(ClusterState.EMPTY, INSTANCE, "");
    static final JsonNode CHECK = HEALTH.path("Checks").path(0);

    private Specimens() {}
}
