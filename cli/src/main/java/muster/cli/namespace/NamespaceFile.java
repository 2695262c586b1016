package muster.cli.namespace;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import muster.cli.api.Json;
import muster.cli.terminal.CommandFailure;
import muster.hcl.eval.Scope;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;

/** Turns a file that describes a namespace into the API's JSON. A misspelt restriction is refused, since it would restrict nothing. */
final class NamespaceFile {
    private static final Map<String, String> TEXTS =
            Map.of("name", "Name", "description", "Description", "quota", "Quota");
    private static final Map<String, String> CAPABILITIES = Map.of(
            "enabled_task_drivers", "EnabledTaskDrivers",
            "disabled_task_drivers", "DisabledTaskDrivers",
            "enabled_network_modes", "EnabledNetworkModes",
            "disabled_network_modes", "DisabledNetworkModes");
    private static final Map<String, String> POOLS =
            Map.of("default", "Default", "allowed", "Allowed", "denied", "Denied");
    private static final Set<String> BLOCKS = Set.of("meta", "capabilities", "node_pool_config");

    private NamespaceFile() {}

    static ObjectNode read(Source source, boolean json) {
        if (json || Hcl.isJson(source)) {
            if (Json.parse(source) instanceof ObjectNode object) {
                return object;
            }
            throw new CommandFailure(source.name() + " does not hold a JSON object");
        }
        Body body = Hcl.parseConfig(source);
        allowOnly(body, TEXTS.keySet(), BLOCKS);
        ObjectNode namespace = Json.object();
        body.attributes().stream()
                .filter(each -> TEXTS.containsKey(each.name()))
                .forEach(each -> namespace.put(TEXTS.get(each.name()), text(each)));
        for (Block block : BlockForms.blocks(body, "meta", 0)) {
            block.body()
                    .attributes()
                    .forEach(each -> namespace.withObjectProperty("Meta").put(each.name(), text(each)));
        }
        BlockForms.blocks(body, "capabilities", 0)
                .forEach(block -> copy(block, CAPABILITIES, namespace.withObjectProperty("Capabilities")));
        BlockForms.blocks(body, "node_pool_config", 0)
                .forEach(block -> copy(block, POOLS, namespace.withObjectProperty("NodePoolConfiguration")));
        return namespace;
    }

    private static void copy(Block block, Map<String, String> fields, ObjectNode into) {
        allowOnly(block.body(), fields.keySet(), Set.of());
        for (Attribute each : block.body().attributes()) {
            into.set(fields.get(each.name()), Json.tree(each.name().equals("default") ? text(each) : texts(each)));
        }
    }

    private static String text(Attribute attribute) {
        return Scope.constants().evaluate(attribute.expression(), Value::asString);
    }

    private static List<String> texts(Attribute attribute) {
        return Scope.constants()
                .evaluate(
                        attribute.expression(),
                        list -> list.asList().stream().map(Value::asString).toList());
    }

    /** A block may also be written as a setting whose value is an object. */
    private static void allowOnly(Body body, Set<String> settings, Set<String> blocks) {
        SortedSet<String> known = new TreeSet<>(settings);
        known.addAll(blocks);
        BiConsumer<String, SourceRange> refuse = (name, range) -> {
            throw range.error(
                    "%s is not expected here.".formatted(Diagnostic.quote(name)),
                    "Use one of: " + String.join(", ", known) + ".");
        };
        body.attributes().stream()
                .filter(each -> !known.contains(each.name()))
                .forEach(each -> refuse.accept(each.name(), each.range()));
        body.blocks().stream()
                .filter(each -> !blocks.contains(each.type()))
                .forEach(each -> refuse.accept(each.type(), each.range()));
    }
}
