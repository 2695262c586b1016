package muster.http.consul.catalog;

import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.http.edge.Parameters;
import muster.http.filter.Filter;
import muster.http.query.Answer;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.ListedNode;

/**
 * What narrows any read of the catalog.
 *
 * @param datacenter the name that results carry
 * @param nodeMeta the pairs that a node must have
 */
public record Selection(String datacenter, List<Map.Entry<String, String>> nodeMeta, Filter filter, Permissions may) {

    public static Selection filtered(String datacenter, Filter filter, Permissions may) {
        return new Selection(datacenter, List.of(), filter, may);
    }

    static Selection of(Parameters parameters, String datacenter, Permissions may) {
        List<Map.Entry<String, String>> nodeMeta = parameters.all("node-meta").stream()
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split(":", 2))
                .map(pair -> Map.entry(pair[0], pair.length == 2 ? pair[1] : ""))
                .toList();
        return new Selection(datacenter, nodeMeta, Filter.parse(parameters.text("filter")), may);
    }

    boolean admits(ListedNode node) {
        return node.identity().meta().entrySet().containsAll(nodeMeta);
    }

    boolean showsNode(ListedNode node) {
        return may.allows(Realm.NODE, node.identity().name(), READ);
    }

    boolean showsService(String name) {
        return may.allows(Realm.SERVICE, name, READ);
    }

    /** A check is read with its service, or if it has none, with its node. */
    boolean showsCheck(ListedNode node, LocalCheck check) {
        LocalService service = node.services().get(check.serviceId());
        return service == null ? showsNode(node) : showsService(service.name());
    }

    Answer list(Stream<ObjectNode> rows) {
        return Answer.list(rows.filter(row -> filter.accepts(() -> row)));
    }
}
