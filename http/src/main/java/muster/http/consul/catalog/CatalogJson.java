package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.view.ClusterState;

/** Nodes, services and checks in Consul's JSON. */
final class CatalogJson {
    private CatalogJson() {}

    static ObjectNode node(ClusterState state, ListedNode node, String datacenter) {
        ObjectNode json = place(node.identity(), datacenter)
                .set("Meta", Json.texts(node.identity().meta()));
        return json.setAll(Stamps.indexes(state.stamp(node.row())));
    }

    private static ObjectNode place(NodeIdentity node, String datacenter) {
        return Json.object()
                .put("ID", node.id())
                .put("Node", node.name())
                .put("Address", node.address())
                .put("Datacenter", datacenter)
                .set("TaggedAddresses", Json.textsOrNull(node.taggedAddresses()));
    }

    static ObjectNode service(ClusterState state, ListedNode node, LocalService service) {
        return serviceFields(Json.object().put("Service", service.name()), "", service)
                .setAll(Stamps.indexes(state.stamp(node.rowOf(service))));
    }

    /** A node and one of its services, in one flat object. */
    static ObjectNode flat(ClusterState state, Instance instance, String datacenter) {
        NodeIdentity node = instance.node().identity();
        ObjectNode json = place(node, datacenter)
                .put("ServiceName", instance.service().name())
                .set("NodeMeta", Json.texts(node.meta()));
        return serviceFields(json, "Service", instance.service())
                .setAll(Stamps.indexes(state.stamp(instance.node().rowOf(instance.service()))));
    }

    private static ObjectNode serviceFields(ObjectNode json, String prefix, LocalService service) {
        json.put(prefix + "ID", service.id())
                .put(prefix + "Kind", "")
                .put(prefix + "Address", service.address())
                .put(prefix + "Port", service.port())
                .put(prefix + "EnableTagOverride", service.enableTagOverride());
        json.set(prefix + "Tags", Json.array(service.tags(), TextNode::valueOf));
        json.set(prefix + "Meta", Json.texts(service.meta()));
        json.set(
                prefix + "TaggedAddresses",
                Json.mapOrNull(
                        service.taggedAddresses(),
                        tagged -> Json.object().put("Address", tagged.address()).put("Port", tagged.port())));
        json.putObject(prefix + "Weights")
                .put("Passing", service.weights().passing())
                .put("Warning", service.weights().warning());
        json.putObject(prefix + "Proxy");
        json.putObject(prefix + "Connect");
        return json;
    }

    /** A node, one of its services, and the checks of both. */
    static ObjectNode health(ClusterState state, Instance instance, String datacenter) {
        ObjectNode json = Json.object();
        json.set("Node", node(state, instance.node(), datacenter));
        json.set("Service", service(state, instance.node(), instance.service()));
        return json.set("Checks", Json.array(instance.checks(), check -> check(state, instance.node(), check)));
    }

    static ObjectNode check(ClusterState state, ListedNode node, LocalCheck check) {
        LocalService service = node.services().get(check.serviceId());
        ObjectNode json = Json.object()
                .put("Node", node.identity().name())
                .put("CheckID", check.id())
                .put("Name", check.name())
                .put("Status", check.status().label())
                .put("Notes", check.notes())
                .put("Output", check.output())
                .put("ServiceID", check.serviceId())
                .put("ServiceName", service == null ? "" : service.name())
                .put("Type", check.type())
                .put("Interval", check.procedure().intervalText())
                .put("Timeout", check.procedure().timeoutText());
        json.set("ServiceTags", Json.array(service == null ? List.of() : service.tags(), TextNode::valueOf));
        json.set("Definition", check.described() == null ? Json.object() : ProcedureJson.write(check.procedure()));
        return json.setAll(Stamps.indexes(state.stamp(node.rowOf(check))));
    }
}
