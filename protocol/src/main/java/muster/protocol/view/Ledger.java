package muster.protocol.view;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Leadership;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * What the sequencer checks writes against.
 *
 * @param marks the mark of the latest write of each entity that exists
 * @param outcomes the commands that took effect and whose deadlines have not passed
 */
public record Ledger(
        PSortedMap<EntityId, Long> marks,
        PSortedMap<CommandId, Outcome.Applied> outcomes,
        @Nullable Leadership leadership) {
    static final Ledger EMPTY = new Ledger(TreePMap.empty(), TreePMap.empty(), null);

    public long markOf(EntityId entity) {
        return marks.getOrDefault(entity, 0L);
    }

    public long epoch() {
        return leadership == null ? 0 : leadership.epoch();
    }
}
