package muster.protocol.journal;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * Decides a run of commands for one entity, each on the state that the ones before it leave, and gathers their events
 * into one write.
 */
public final class Deliberation implements Circumstances {
    private final EntityId entity;
    private final ClusterState view;
    private final Instant now;
    private final List<Write.Part> parts = new ArrayList<>();
    private final Set<Row> touched = new HashSet<>();
    private @Nullable Object state;

    /** @param view the source of the entity's stamps. It must include the entity's latest write. */
    public Deliberation(EntityId entity, @Nullable Object state, ClusterState view, Instant now) {
        this.entity = entity;
        this.state = state;
        this.view = view;
        this.now = now;
    }

    /** What the command would do now. Nothing changes until {@link #adopt} is called. */
    public Decision<?> consider(Command<?> command) {
        return command.decideAny(state, this);
    }

    public void adopt(Write.Part part) {
        Object evolved = state;
        for (Event<?> event : part.events()) {
            evolved = event.evolveAny(evolved);
        }
        state = evolved;
        part.events().forEach(event -> touched.addAll(event.touches(entity)));
        parts.add(part);
    }

    public Write toWrite(long follows, long mark) {
        return new Write(entity, follows, mark, List.copyOf(parts));
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public long modifyIndex(Row row) {
        return touched.contains(row) ? JUST_CHANGED : view.stamp(row).modifyIndex();
    }
}
