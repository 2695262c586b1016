package muster.protocol.userevent;

import java.util.List;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user announces to the agents.
 *
 * @param recipients the keys of the catalog nodes that met its filters when it was fired, or null if it has no filter
 */
public record UserEvent(
        String id,
        String name,
        @Sensitive Bytes payload,
        String nodeFilter,
        String serviceFilter,
        String tagFilter,
        @Nullable List<String> recipients) {

    /** What the rows of all events of one name start with. */
    public static String rowPrefix(String name) {
        return Row.compound(name, "");
    }

    public Row row() {
        return Table.USER_EVENT.row(Row.compound(name, id));
    }

    public boolean reaches(String nodeKey) {
        return recipients == null || recipients.contains(nodeKey);
    }
}
