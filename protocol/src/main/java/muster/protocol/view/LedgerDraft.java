package muster.protocol.view;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Entry;
import muster.protocol.journal.LeaderElected;
import muster.protocol.journal.Leadership;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** A {@link Ledger} while entries are folded. Only the marks and outcomes that last are copied into its trees. */
final class LedgerDraft {
    private final PSortedMap<EntityId, Long> earlierMarks;
    /** Null stands for the removal of an earlier mark. */
    private final Map<EntityId, @Nullable Long> changedMarks = new HashMap<>();

    private final NavigableMap<CommandId, Outcome.Applied> newOutcomes = new TreeMap<>();
    private PSortedMap<CommandId, Outcome.Applied> earlierOutcomes;
    private @Nullable Leadership leadership;

    LedgerDraft(Ledger ledger) {
        earlierMarks = ledger.marks();
        earlierOutcomes = ledger.outcomes();
        leadership = ledger.leadership();
    }

    long markOf(EntityId entity) {
        Long mark = changedMarks.get(entity);
        if (mark != null) {
            return mark;
        }
        return changedMarks.containsKey(entity) ? 0 : earlierMarks.getOrDefault(entity, 0L);
    }

    void record(Entry entry, boolean entityExists) {
        recordMark(entry, entityExists);
        recordOutcome(entry);
        if (entry.event() instanceof LeaderElected elected) {
            leadership = elected.evolve(leadership);
        }
    }

    private void recordMark(Entry entry, boolean entityExists) {
        EntityId entity = entry.entity();
        if (entityExists) {
            if (markOf(entity) != entry.mark()) {
                changedMarks.put(entity, entry.mark());
            }
        } else if (earlierMarks.containsKey(entity)) {
            changedMarks.put(entity, null);
        } else {
            changedMarks.remove(entity);
        }
    }

    private void recordOutcome(Entry entry) {
        Outcome.Applied known = newOutcomes.get(entry.command());
        if (known == null) {
            known = earlierOutcomes.get(entry.command());
        }
        newOutcomes.put(
                entry.command(), new Outcome.Applied(known == null ? entry.index() : known.first(), entry.index()));
        while (!earlierOutcomes.isEmpty() && earlierOutcomes.firstKey().expiredAt(entry.time())) {
            earlierOutcomes = earlierOutcomes.minusFirstEntry();
        }
        while (!newOutcomes.isEmpty() && newOutcomes.firstKey().expiredAt(entry.time())) {
            newOutcomes.pollFirstEntry();
        }
    }

    Ledger build() {
        PSortedMap<EntityId, Long> marks = earlierMarks;
        for (Map.Entry<EntityId, @Nullable Long> change : changedMarks.entrySet()) {
            Long mark = change.getValue();
            marks = mark == null ? marks.minus(change.getKey()) : marks.plus(change.getKey(), mark);
        }
        return new Ledger(marks, earlierOutcomes.plusAll(newOutcomes), leadership);
    }
}
