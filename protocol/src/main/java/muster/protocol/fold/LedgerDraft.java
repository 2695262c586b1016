package muster.protocol.fold;

import java.util.NavigableMap;
import java.util.TreeMap;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Entry;
import muster.protocol.journal.LeaderElected;
import muster.protocol.journal.Leadership;
import muster.protocol.row.MapDraft;
import muster.protocol.view.Ledger;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** A {@link Ledger} while entries are folded. Only the marks and outcomes that last are copied into its trees. */
final class LedgerDraft {
    private final MapDraft<EntityId, Long> marks;
    private final NavigableMap<CommandId, Outcome.Applied> newOutcomes = new TreeMap<>();
    private PSortedMap<CommandId, Outcome.Applied> earlierOutcomes;
    private @Nullable Leadership leadership;

    LedgerDraft(Ledger ledger) {
        marks = new MapDraft<>(ledger.marks());
        earlierOutcomes = ledger.outcomes();
        leadership = ledger.leadership();
    }

    long markOf(EntityId entity) {
        return marks.getOrDefault(entity, 0L);
    }

    void record(Entry entry, boolean entityExists) {
        marks.set(entry.entity(), entityExists ? entry.mark() : null);
        recordOutcome(entry);
        if (entry.event() instanceof LeaderElected elected) {
            leadership = elected.evolve(leadership);
        }
    }

    private void recordOutcome(Entry entry) {
        newOutcomes.compute(entry.command(), (command, sinceBegun) -> {
            Outcome.Applied known = sinceBegun != null ? sinceBegun : earlierOutcomes.get(command);
            return new Outcome.Applied(known == null ? entry.index() : known.first(), entry.index());
        });
        while (!earlierOutcomes.isEmpty() && earlierOutcomes.firstKey().expiredAt(entry.time())) {
            earlierOutcomes = earlierOutcomes.minusFirstEntry();
        }
        while (!newOutcomes.isEmpty() && newOutcomes.firstKey().expiredAt(entry.time())) {
            newOutcomes.pollFirstEntry();
        }
    }

    Ledger build() {
        return new Ledger(marks.build(), earlierOutcomes.plusAll(newOutcomes), leadership);
    }
}
