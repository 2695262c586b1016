package muster.cli.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Table;

/**
 * A job, allocation, node, deployment or evaluation, found by a word that does not say which it is.
 *
 * @param command the first word of the commands for its kind
 */
public record Anything(String command, String id) {
    private static final Map<String, String> COMMAND_BY_CONTEXT = new TreeMap<>(
            Map.of("jobs", "job", "allocs", "alloc", "nodes", "node", "deployment", "deployment", "evals", "eval"));

    public static Anything find(Api api, String word) {
        JsonNode matches = api.put(
                        Route.of("search"), Json.object().put("Context", "all").put("Prefix", word))
                .json()
                .path("Matches");
        List<Anything> all = COMMAND_BY_CONTEXT.entrySet().stream()
                .flatMap(kind ->
                        matches.path(kind.getKey()).valueStream().map(id -> new Anything(kind.getValue(), id.asText())))
                .toList();
        List<Anything> exact = all.stream().filter(each -> each.id.equals(word)).toList();
        List<Anything> best = exact.isEmpty() ? all : exact;
        if (best.size() > 1) {
            throw new CommandFailure("\"%s\" matches more than one thing:\n\n%s"
                    .formatted(
                            word,
                            Table.of(best)
                                    .column("Kind", Anything::command)
                                    .column("ID", Anything::id)
                                    .table()));
        }
        return best.isEmpty() ? nodeNamed(api, word) : best.get(0);
    }

    private static Anything nodeNamed(Api api, String word) {
        try {
            return new Anything("node", Lookup.node(api, word).id());
        } catch (CommandFailure e) {
            throw new CommandFailure(
                    "no job, allocation, node, deployment or evaluation matches \"%s\"".formatted(word), e);
        }
    }
}
