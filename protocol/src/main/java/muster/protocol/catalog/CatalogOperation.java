package muster.protocol.catalog;

import java.util.Locale;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;

/**
 * One step of a transaction on a catalog node.
 *
 * @param id that of the service or the check; empty for the node itself
 * @param index the modify index that the row must have, 0 meaning that it must not exist; null for any
 * @param node like {@code service} and {@code check}, what {@link Verb#SET} writes to a subject of its kind
 */
public record CatalogOperation(
        Verb verb,
        Subject subject,
        String id,
        @Nullable Long index,
        @Nullable NodeIdentity node,
        @Nullable LocalService service,
        @Nullable LocalCheck check) {
    /** Stored by position: new verbs go last. */
    public enum Verb {
        GET,
        SET,
        DELETE
    }

    /** Stored by position. */
    public enum Subject {
        NODE,
        SERVICE,
        CHECK
    }

    Row row(String nodeName) {
        String key = CatalogNode.keyOf(nodeName);
        return switch (subject) {
            case NODE -> Table.CATALOG_NODE.row(key);
            case SERVICE -> Table.CATALOG_SERVICE.row(Row.compound(key, id));
            case CHECK -> Table.CATALOG_CHECK.row(Row.compound(key, id));
        };
    }

    String describe(String nodeName) {
        String place = "node \"%s\"".formatted(nodeName);
        return subject == Subject.NODE
                ? place
                : "%s \"%s\" on %s".formatted(subject.name().toLowerCase(Locale.ROOT), id, place);
    }
}
