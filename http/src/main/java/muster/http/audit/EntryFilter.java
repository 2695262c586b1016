package muster.http.audit;

import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.Parameters;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.journal.Entry;
import org.jspecify.annotations.Nullable;

/**
 * Which entries are wanted. What is empty matches any.
 *
 * @param entity one entity, or with no key, all of a kind
 */
record EntryFilter(@Nullable EntityId entity, String actor, String type) implements Predicate<Entry> {
    static EntryFilter of(Parameters parameters) {
        try {
            EntityId entity = parameters.has("entity") ? EntityId.parse(parameters.text("entity")) : null;
            return new EntryFilter(entity, parameters.text("actor"), parameters.text("type"));
        } catch (IllegalArgumentException e) {
            String kinds = Stream.of(EntityKind.values()).map(EntityKind::label).collect(Collectors.joining(", "));
            throw parameters.invalid("entity", "KIND or KIND/KEY, such as job/default/web; the kinds are " + kinds);
        }
    }

    @Override
    public boolean test(Entry entry) {
        return (entity == null
                        || (entity.key().isEmpty()
                                ? entity.kind() == entry.entity().kind()
                                : entity.equals(entry.entity())))
                && (actor.isEmpty() || actor.equals(entry.actor()))
                && (type.isEmpty() || type.equalsIgnoreCase(entry.event().type()));
    }
}
