package muster.protocol.kv;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Ranges;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The state of the one entity that owns keys and sessions, since a transaction spans them all.
 *
 * @param locks for each session that holds keys, those keys and their lengths
 * @param lockDelays for each key whose holder has ended lately, when it may be acquired again
 */
public record KvStore(
        PSortedMap<String, KvEntry> entries,
        PSortedMap<String, Session> sessions,
        PSortedMap<String, PSortedMap<String, Integer>> locks,
        PSortedMap<String, Instant> lockDelays) {
    public static final EntityId ENTITY = new EntityId(EntityKind.KV, "");
    public static final KvStore EMPTY =
            new KvStore(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    private static final int FEW_DELAYS = 256;

    public static KvStore orEmpty(@Nullable KvStore state) {
        return state == null ? EMPTY : state;
    }

    public Collection<KvEntry> startingWith(String prefix) {
        return Ranges.startingWith(entries, prefix).values();
    }

    PSortedMap<String, Integer> locksOf(String session) {
        return locks.getOrDefault(session, TreePMap.empty());
    }

    KvStore with(KvEntry entry) {
        return new KvStore(
                entries.plus(entry.key(), entry), sessions, relocked(entry.key(), entry.session()), lockDelays);
    }

    KvStore without(String key) {
        return new KvStore(entries.minus(key), sessions, relocked(key, null), lockDelays);
    }

    KvStore withoutTree(String prefix) {
        KvStore store = this;
        for (KvEntry entry : startingWith(prefix)) {
            store = store.without(entry.key());
        }
        return store;
    }

    KvStore with(Session session) {
        return new KvStore(entries, sessions.plus(session.id(), session), locks, lockDelays);
    }

    KvStore ending(Session session, Instant at) {
        PSortedMap<String, Instant> delays = lockDelays;
        KvStore store = this;
        for (String key : locksOf(session.id()).keySet()) {
            store = session.behavior() == Session.Behavior.DELETE
                    ? store.without(key)
                    : store.with(requireNonNull(entries.get(key)).released());
            if (!session.lockDelay().isZero()) {
                delays = delays.plus(key, at.plus(session.lockDelay()));
            }
        }
        return new KvStore(store.entries, sessions.minus(session.id()), store.locks, pruned(delays, at));
    }

    /** Many delays are looked through only each time their number doubles, since thousands of sessions may end together. */
    private PSortedMap<String, Instant> pruned(PSortedMap<String, Instant> delays, Instant at) {
        boolean doubled = Integer.highestOneBit(delays.size()) > Integer.highestOneBit(lockDelays.size());
        return delays.size() > FEW_DELAYS && !doubled
                ? delays
                : delays.minusAll(delays.entrySet().stream()
                        .filter(delay -> !delay.getValue().isAfter(at))
                        .map(Map.Entry::getKey)
                        .toList());
    }

    private PSortedMap<String, PSortedMap<String, Integer>> relocked(String key, @Nullable String holder) {
        KvEntry earlier = locks.isEmpty() ? null : entries.get(key);
        String former = earlier == null ? null : earlier.session();
        if (Objects.equals(former, holder)) {
            return locks;
        }
        PSortedMap<String, PSortedMap<String, Integer>> changed = locks;
        if (former != null) {
            PSortedMap<String, Integer> rest = locksOf(former).minus(key);
            changed = rest.isEmpty() ? changed.minus(former) : changed.plus(former, rest);
        }
        return holder == null ? changed : changed.plus(holder, locksOf(holder).plus(key, key.length()));
    }

    @Override
    public String toString() {
        return "KvStore[%d keys, %d sessions]".formatted(entries.size(), sessions.size());
    }
}
