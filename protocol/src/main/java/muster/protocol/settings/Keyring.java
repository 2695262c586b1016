package muster.protocol.settings;

import java.time.Instant;
import java.util.stream.Stream;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Which keys encrypt the journal. The keys themselves are never in it.
 *
 * @param active the one that seals new secrets, or empty before there is one
 */
public record Keyring(String active, PSortedMap<String, Key> keys) {
    public static final Keyring EMPTY = new Keyring("", TreePMap.empty());
    public static final int MOST_KEYS = 4096;

    public enum State {
        /** Waits for its time, and for every server to have it. */
        PENDING,
        ACTIVE,
        /** Seals nothing new, but opens history. */
        RETIRED,
        /** Retired by a full rotation, whose caller has given up its history. */
        SUPERSEDED,
        /** Remembered, so that a server that was away destroys its copy too. */
        REMOVED
    }

    /**
     * What the journal knows of one key.
     *
     * @param due the earliest time at which it becomes active
     * @param supersedes whether its rotation is a full one
     */
    public record Key(String id, State state, Instant created, Instant due, boolean supersedes) {
        public Row row() {
            return Table.ROOT_KEY.row(id);
        }

        public boolean isInactive() {
            return state == State.RETIRED || state == State.SUPERSEDED;
        }

        Key in(State changed) {
            return new Key(id, changed, created, due, supersedes);
        }
    }

    /** Those that have not been removed. */
    public Stream<Key> listed() {
        return keys.values().stream().filter(key -> key.state() != State.REMOVED);
    }

    public boolean lists(String id) {
        Key key = keys.get(id);
        return key != null && key.state() != State.REMOVED;
    }

    Keyring with(Key key) {
        return new Keyring(key.state() == State.ACTIVE ? key.id() : active, keys.plus(key.id(), key));
    }
}
