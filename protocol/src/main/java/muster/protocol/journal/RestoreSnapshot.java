package muster.protocol.journal;

import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import muster.protocol.settings.Settings;
import org.jspecify.annotations.Nullable;

/** Asks to replace the whole state with a checkpoint that the sender has stored. */
@Variant(844)
public record RestoreSnapshot(SnapshotRestored restore) implements Command<Leadership> {
    @Override
    public Class<Leadership> stateType() {
        return Leadership.class;
    }

    @Override
    public EntityId entity() {
        return SnapshotRestored.ENTITY;
    }

    @Override
    public Decision<Leadership> decide(@Nullable Leadership state, Circumstances circumstances) {
        return circumstances.modifyIndex(Settings.SCHEDULER_ROW) == Circumstances.JUST_CHANGED
                ? Decision.refuse(Refusal.Code.CONFLICT, "another restore is under way")
                : Decision.emit(restore);
    }
}
