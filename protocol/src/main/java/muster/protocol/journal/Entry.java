package muster.protocol.journal;

import java.time.Instant;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;

/** One event at its place in the journal. */
public record Entry(
        long index,
        Instant time,
        EntityId entity,
        Event<?> event,
        String actor,
        long cause,
        CommandId command,
        long mark) {}
