package muster.protocol.journal;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** The first entry of every leader. */
@Variant(1)
public record LeaderElected(long epoch, String server) implements Event<Leadership> {

    @Override
    public Class<Leadership> stateType() {
        return Leadership.class;
    }

    @Override
    public Leadership evolve(@Nullable Leadership state) {
        return new Leadership(epoch, server);
    }

    @Override
    public List<Row> touches(EntityId entity) {
        return List.of();
    }

    @Override
    public String summary() {
        return "%s leads in epoch %d".formatted(server, epoch);
    }
}
