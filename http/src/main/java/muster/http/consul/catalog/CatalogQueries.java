package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.ListedNode;
import muster.protocol.row.Row;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The reads under {@code /v1/catalog/}. */
public final class CatalogQueries {
    private CatalogQueries() {}

    /** The rows that one node has in a table of services or checks. */
    static Scope rowsOf(Table table, String node) {
        return table.startingWith(Row.compound(CatalogNode.keyOf(node), ""));
    }

    public record Nodes(Selection selection) implements Query {
        public Nodes {
            selection.filter().fitting(Specimens.NODE);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.CATALOG_NODE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(state.catalog().nodes().values().stream()
                    .filter(selection::admits)
                    .filter(selection::showsNode)
                    .map(node -> CatalogJson.node(state, node, selection.datacenter())));
        }
    }

    /** The name of each service, with the tags of all its instances. */
    public record Services(Selection selection) implements Query {
        public Services {
            selection.filter().fitting(Specimens.FLAT);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.SERVICE_INSTANCES.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            SortedMap<String, SortedSet<String>> tags = new TreeMap<>();
            state.catalog().byService().keySet().stream()
                    .filter(selection::showsService)
                    .flatMap(state.catalog()::instancesOf)
                    .filter(instance -> selection.admits(instance.node())
                            && selection
                                    .filter()
                                    .accepts(() -> CatalogJson.flat(state, instance, selection.datacenter())))
                    .map(Instance::service)
                    .forEach(service -> tags.computeIfAbsent(service.name(), name -> new TreeSet<>())
                            .addAll(service.tags()));
            return Answer.of(Json.object(tags, ofService -> Json.array(ofService, TextNode::valueOf)));
        }
    }

    record Instances(String service, List<String> tags, Selection selection) implements Query {
        Instances {
            selection.filter().fitting(Specimens.FLAT);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.SERVICE_INSTANCES.row(CatalogNode.keyOf(service)));
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(state.catalog()
                    .instancesOf(service)
                    .filter(instance -> selection.admits(instance.node()) && instance.hasTags(tags))
                    .map(instance -> CatalogJson.flat(state, instance, selection.datacenter())));
        }
    }

    /** A node with its services, which are in a list or in an object by their identifiers. */
    public record OneNode(String name, boolean asList, Selection selection) implements Query {
        public OneNode {
            selection.filter().fitting(Specimens.SERVICE);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.CATALOG_NODE.row(CatalogNode.keyOf(name)), rowsOf(Table.CATALOG_SERVICE, name));
        }

        @Override
        public Answer answer(ClusterState state) {
            ListedNode node = state.catalog().node(name);
            if (node == null) {
                return Answer.of(asList ? Json.object().putNull("Node").putNull("Services") : NullNode.instance);
            }
            SortedMap<String, ObjectNode> services = new TreeMap<>();
            node.services().values().stream()
                    .filter(service -> selection.showsService(service.name()))
                    .forEach(service -> services.put(service.id(), CatalogJson.service(state, node, service)));
            services.values().removeIf(service -> !selection.filter().accepts(() -> service));
            ObjectNode json = Json.object().set("Node", CatalogJson.node(state, node, selection.datacenter()));
            json.set(
                    "Services",
                    asList
                            ? Json.array().addAll(services.values())
                            : Json.object().setAll(services));
            return Answer.of(json);
        }
    }
}
