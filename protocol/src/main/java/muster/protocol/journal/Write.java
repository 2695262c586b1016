package muster.protocol.journal;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;

/**
 * The events of one entity that are stored together or not at all.
 *
 * @param follows the mark of the write that the entity's state reflects, or 0 if it is absent
 * @param mark a random number that names this write. An entity cannot know the index its events get, so marks chain its
 *     writes instead.
 * @param parts none, if the entity only wants to know that its state is current
 */
public record Write(EntityId entity, long follows, long mark, List<Part> parts) {

    /** The events of one command. */
    public record Part(CommandId command, Origin origin, List<Event<?>> events) {}

    public int eventCount() {
        int count = 0;
        for (Part part : parts) {
            count += part.events().size();
        }
        return count;
    }
}
