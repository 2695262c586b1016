package muster.protocol.deployment;

import java.time.Duration;

/** What a deployment is to achieve for one group. */
public record GroupRollout(
        int desiredTotal,
        int desiredCanaries,
        boolean promoted,
        boolean autoPromote,
        boolean autoRevert,
        Duration progressDeadline) {

    public boolean awaitsPromotion() {
        return desiredCanaries > 0 && !promoted;
    }

    GroupRollout asPromoted() {
        return new GroupRollout(desiredTotal, desiredCanaries, true, autoPromote, autoRevert, progressDeadline);
    }
}
