package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.http.edge.Parameters;
import muster.http.filter.Filter;
import muster.http.query.Answer;
import muster.protocol.catalog.ListedNode;

/**
 * What narrows any read of the catalog.
 *
 * @param datacenter the name that results carry
 * @param nodeMeta the pairs that a node must have
 */
public record Selection(String datacenter, List<Map.Entry<String, String>> nodeMeta, Filter filter) {

    public static Selection all(String datacenter) {
        return new Selection(datacenter, List.of(), Filter.NONE);
    }

    static Selection of(Parameters parameters, String datacenter) {
        List<Map.Entry<String, String>> nodeMeta = parameters.all("node-meta").stream()
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split(":", 2))
                .map(pair -> Map.entry(pair[0], pair.length == 2 ? pair[1] : ""))
                .toList();
        return new Selection(datacenter, nodeMeta, Filter.parse(parameters.text("filter")));
    }

    boolean admits(ListedNode node) {
        return node.identity().meta().entrySet().containsAll(nodeMeta);
    }

    Answer list(Stream<ObjectNode> rows) {
        return Answer.list(rows.filter(row -> filter.accepts(() -> row)));
    }
}
