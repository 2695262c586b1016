package muster.scheduler.match;

import muster.protocol.node.NodeInfo;
import org.jspecify.annotations.Nullable;

/** One side of a constraint, or the attribute of a spread: a literal, or a reference such as {@code ${meta.rack}}. */
@FunctionalInterface
public interface NodeProperty {
    String NODE_ID = "${node.unique.id}";

    /** Null if the node does not have the property. */
    @Nullable
    String of(NodeInfo node);

    static NodeProperty parse(String text, String region) {
        if (!text.startsWith("${") || !text.endsWith("}")) {
            return node -> text;
        }
        String name = text.substring(2, text.length() - 1);
        String key = name.substring(name.indexOf('.') + 1);
        if (name.startsWith("attr.")) {
            return node -> node.attributes().get(key);
        }
        if (name.startsWith("meta.")) {
            return node -> node.meta().get(key);
        }
        return switch (name) {
            case "node.unique.id" -> NodeInfo::id;
            case "node.unique.name" -> NodeInfo::name;
            case "node.datacenter" -> NodeInfo::datacenter;
            case "node.class" -> NodeInfo::nodeClass;
            case "node.pool" -> NodeInfo::nodePool;
            case "node.region" -> node -> region;
            default -> node -> null;
        };
    }
}
