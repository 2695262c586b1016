package muster.http.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.Parameters;
import muster.protocol.audit.Term;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Event;
import muster.protocol.journal.Entry;
import muster.protocol.schema.VariantShape;

/**
 * Which entries a request wants. The clauses go to the index, and what they find is then tested, since the terms for an
 * allocation and for a key are wider than the question.
 */
record EntryFilter(List<List<Term>> clauses, String allocation, String key) implements Predicate<Entry> {
    static EntryFilter of(Parameters parameters) {
        List<List<Term>> clauses = new ArrayList<>();
        String allocation = parameters.text("allocation").toLowerCase(Locale.ROOT);
        if (parameters.has("entity")) {
            clauses.add(List.of(entityTerm(parameters)));
        }
        if (!allocation.isEmpty()) {
            if (!allocation.matches("[0-9a-f]{8}[0-9a-f-]{0,28}")) {
                throw parameters.invalid("allocation", "an allocation's ID, or at least its first 8 characters");
            }
            clauses.add(List.of(Term.allocation(allocation)));
        }
        if (parameters.has("key")) {
            clauses.add(Term.bearingOnKey(parameters.text("key")));
        }
        if (parameters.has("actor")) {
            clauses.add(List.of(Term.actor(parameters.text("actor"))));
        }
        if (parameters.has("type")) {
            clauses.add(List.of(typeTerm(parameters)));
        }
        return new EntryFilter(clauses, allocation, parameters.text("key"));
    }

    /** A misspelt type would otherwise read as proof that no such thing ever happened. */
    private static Term typeTerm(Parameters parameters) {
        String type = parameters.text("type");
        if (VariantShape.of(Event.class).cases().values().stream()
                .noneMatch(known -> known.type().getSimpleName().equalsIgnoreCase(type))) {
            throw parameters.invalid("type", "an event's type, such as JobRegistered or NodeFellSilent");
        }
        return Term.type(type);
    }

    private static Term entityTerm(Parameters parameters) {
        try {
            EntityId entity = EntityId.parse(parameters.text("entity"));
            return entity.key().isEmpty() ? Term.kind(entity.kind()) : Term.entity(entity);
        } catch (IllegalArgumentException e) {
            String kinds = Stream.of(EntityKind.values()).map(EntityKind::label).collect(Collectors.joining(", "));
            throw parameters.invalid("entity", "KIND or KIND/KEY, such as job/default/web; the kinds are " + kinds);
        }
    }

    @Override
    public boolean test(Entry entry) {
        return (allocation.isEmpty() || Past.concerns(entry, allocation))
                && (key.isEmpty() || KeyHistory.bearsOn(entry, key));
    }
}
