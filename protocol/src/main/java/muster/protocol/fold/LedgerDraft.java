package muster.protocol.fold;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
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
    private final PSortedMap<CommandId, Outcome.Applied> earlierOutcomes;
    /** In the journal's order, which is nearly that of their deadlines. */
    private final Deque<Run> runs = new ArrayDeque<>();

    private Instant time = Instant.EPOCH;
    private @Nullable Leadership leadership;

    /** Consecutive entries of one command. */
    private record Run(CommandId command, long first, long last) {}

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
        time = entry.time();
        boolean continues = !runs.isEmpty() && runs.getLast().command().equals(entry.command());
        runs.add(new Run(entry.command(), continues ? runs.removeLast().first() : entry.index(), entry.index()));
        while (!runs.isEmpty() && runs.getFirst().command().expiredAt(time)) {
            runs.removeFirst();
        }
    }

    /** The journal's time never goes back, so what has expired by the last entry is all that has. */
    Ledger build() {
        PSortedMap<CommandId, Outcome.Applied> outcomes = earlierOutcomes;
        for (Run run : runs) {
            Outcome.Applied known = outcomes.get(run.command());
            outcomes = outcomes.plus(
                    run.command(), new Outcome.Applied(known == null ? run.first() : known.first(), run.last()));
        }
        while (!outcomes.isEmpty() && outcomes.firstKey().expiredAt(time)) {
            outcomes = outcomes.minusFirstEntry();
        }
        return new Ledger(marks.build(), outcomes, leadership);
    }
}
