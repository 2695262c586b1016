package muster.scheduler.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import muster.protocol.allocation.Allocation;
import muster.protocol.job.JobVersion;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Chooses the work of lower priority that must leave a node for a demand to fit. */
record Evictions(ClusterState state, JobVersion intruder) {
    /** Jobs of about the same priority would otherwise push each other around. */
    private static final int PRIORITY_GAP = 10;

    boolean areAllowed() {
        SchedulerSettings.Preemption allowed = state.settings().scheduler().preemption();
        return switch (intruder.spec().type()) {
            case SERVICE -> allowed.service();
            case BATCH -> allowed.batch();
            case SYSTEM -> allowed.system();
            case SYSBATCH -> allowed.sysbatch();
        };
    }

    int priorityOf(Allocation allocation) {
        return state.versionOf(allocation).spec().priority();
    }

    /** Victims of which none can be spared, lowest priorities first; null if no choice helps. The room is left as it was. */
    @Nullable
    List<Allocation> makingRoom(Room room, Demand demand) {
        List<Allocation> weaker = room.tenants()
                .filter(tenant -> !tenant.job().equals(intruder.ref().job())
                        && priorityOf(tenant) + PRIORITY_GAP <= intruder.spec().priority())
                .sorted(Comparator.comparingInt(this::priorityOf)
                        .reversed()
                        .thenComparingLong(tenant -> tenant.claim().resources().memoryMb()))
                .toList();
        weaker.forEach(room::release);
        boolean helps = room.shortage(demand) == null;
        List<Allocation> victims = new ArrayList<>();
        for (Allocation tenant : weaker) {
            room.restore(tenant);
            if (helps && room.shortage(demand) != null) {
                room.release(tenant);
                victims.add(0, tenant);
            }
        }
        victims.forEach(room::restore);
        return helps ? victims : null;
    }
}
