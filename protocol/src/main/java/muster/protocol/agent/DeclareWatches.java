package muster.protocol.agent;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import muster.protocol.watch.WatchTarget;
import org.jspecify.annotations.Nullable;

/** All the watches in an agent's configuration, and how far each has got. The server stores the difference. */
public record DeclareWatches(String agent, List<Declared> watches) {
    /** No watch that is defined through the API has a name that starts so. */
    public static final String NAME_PREFIX = "agent:";

    /**
     * One watch.
     *
     * @param hash of its whole definition, handler included
     * @param progress null until the agent has heard of the stored cursor
     */
    public record Declared(
            String hash, WatchTarget target, @Nullable Progress progress) {}

    public record Progress(long deliveredIndex, String lastError) {}

    /** The stored progress of each watch, by its hash. */
    public record Answer(SortedMap<String, Progress> stored) {}

    /** The agent whose configuration has the watch of this name, if any has. */
    public static Optional<String> agentOf(String name) {
        int end = name.lastIndexOf(':');
        return name.startsWith(NAME_PREFIX) && end >= NAME_PREFIX.length()
                ? Optional.of(name.substring(NAME_PREFIX.length(), end))
                : Optional.empty();
    }

    /** The name of a watch's entity. */
    public static String nameOf(String agent, String hash) {
        return NAME_PREFIX + agent + ":" + hash;
    }
}
