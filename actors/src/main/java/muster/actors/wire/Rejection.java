package muster.actors.wire;

import muster.protocol.entity.Refusal;
import muster.protocol.journal.CommandId;
import org.jspecify.annotations.Nullable;

/**
 * Why a write was not stored. Its entity recovers and decides the commands again, except one that is named here.
 *
 * @param culprit null if no command is at fault, as when the entity's state was stale
 */
public record Rejection(@Nullable CommandId culprit, Refusal refusal) {
    public static final Rejection STALE =
            new Rejection(null, new Refusal(Refusal.Code.CONFLICT, "the entity's state is out of date"));
}
