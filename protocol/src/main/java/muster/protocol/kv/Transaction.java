package muster.protocol.kv;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Decision;
import muster.protocol.entity.Refusal;
import muster.protocol.kv.KvOperation.Verb;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** Works out what a list of operations does, each on the keys as those before it leave them. It changes nothing. */
public final class Transaction {
    public static final int MOST_OPERATIONS = 64;
    /** The event that ends a session names its keys, and must fit in one write. */
    static final int MOST_LOCKED_CHARACTERS = 200_000;

    /** Why the operation at {@code position} failed. */
    public record Failure(int position, Refusal refusal) {}

    /**
     * A key as one operation found or left it.
     *
     * @param written whether the transaction had changed it by then
     * @param created whether the transaction had created it by then
     */
    public record Finding(Verb verb, KvEntry entry, boolean written, boolean created) {}

    private final KvStore original;
    private final Circumstances circumstances;
    private final SortedMap<String, KvEntry> written = new TreeMap<>();
    private final SortedSet<String> deleted = new TreeSet<>();
    private final SortedSet<String> deletedTrees = new TreeSet<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private KvStore store;

    public Transaction(KvStore store, List<KvOperation> operations, Circumstances circumstances) {
        original = store;
        this.store = store;
        this.circumstances = circumstances;
        for (int position = 0; position < operations.size(); position++) {
            Refusal refusal = apply(operations.get(position));
            if (refusal != null) {
                failures.add(new Failure(position, refusal));
            }
        }
    }

    public List<Failure> failures() {
        return Collections.unmodifiableList(failures);
    }

    public List<Finding> findings() {
        return Collections.unmodifiableList(findings);
    }

    public Decision<KvStore> decision() {
        if (!failures.isEmpty()) {
            return new Decision<>(List.of(), failures.get(0).refusal());
        }
        return written.isEmpty() && deleted.isEmpty() && deletedTrees.isEmpty()
                ? Decision.unchanged()
                : Decision.emit(new KvEvent.KeysChanged(
                        List.copyOf(deletedTrees), List.copyOf(deleted), List.copyOf(written.values())));
    }

    private @Nullable Refusal apply(KvOperation operation) {
        KvEntry entry = store.entries().get(operation.key());
        Refusal refusal = objection(operation, entry);
        if (refusal != null) {
            return refusal;
        }
        String holder = entry == null ? null : entry.session();
        long acquired = entry == null ? 0 : entry.lockIndex();
        switch (operation.verb()) {
            case SET, CAS -> write(operation, acquired, holder);
            case LOCK -> write(operation, holder == null ? acquired + 1 : acquired, operation.session());
            case UNLOCK -> write(operation, acquired, null);
            case GET, CHECK_INDEX, CHECK_SESSION -> note(operation, requireNonNull(entry));
            case GET_OR_EMPTY ->
                note(operation, entry != null ? entry : new KvEntry(operation.key(), Bytes.EMPTY, 0, 0, null));
            case GET_TREE -> store.startingWith(operation.key()).forEach(found -> note(operation, found));
            case DELETE, DELETE_CAS -> delete(operation.key());
            case DELETE_TREE -> deleteTree(operation.key());
            case CHECK_NOT_EXISTS -> {}
        }
        return null;
    }

    private @Nullable Refusal objection(KvOperation operation, @Nullable KvEntry entry) {
        String key = operation.key();
        return switch (operation.verb()) {
            case CAS -> staleness(operation, entry);
            case DELETE_CAS -> entry == null ? null : staleness(operation, entry);
            case CHECK_INDEX -> entry == null ? missing(key) : staleness(operation, entry);
            case GET -> entry == null ? missing(key) : null;
            case CHECK_NOT_EXISTS -> entry == null ? null : conflict("key \"%s\" exists".formatted(key));
            case UNLOCK, CHECK_SESSION ->
                entry != null && operation.session().equals(entry.session())
                        ? null
                        : conflict("key \"%s\" is not held by session %s".formatted(key, operation.session()));
            case LOCK -> lockObjection(key, operation.session(), entry == null ? null : entry.session());
            case SET, GET_OR_EMPTY, GET_TREE, DELETE, DELETE_TREE -> null;
        };
    }

    private @Nullable Refusal staleness(KvOperation operation, @Nullable KvEntry entry) {
        boolean holds = entry == null
                ? operation.index() == 0
                : !written.containsKey(entry.key())
                        && circumstances.satisfies(Table.KEY.row(entry.key()), operation.index());
        return holds
                ? null
                : conflict("key \"%s\" is not at index %d: the index is stale"
                        .formatted(operation.key(), operation.index()));
    }

    private @Nullable Refusal lockObjection(String key, String session, @Nullable String holder) {
        if (!store.sessions().containsKey(session)) {
            return new Refusal(Refusal.Code.NOT_FOUND, "invalid session \"%s\"".formatted(session));
        }
        if (holder != null) {
            return holder.equals(session) ? null : conflict("key \"%s\" is already locked".formatted(key));
        }
        Instant delayedUntil = store.lockDelays().get(key);
        if (delayedUntil != null && delayedUntil.isAfter(circumstances.now())) {
            return conflict("key \"%s\" is under a lock delay until %s".formatted(key, delayedUntil));
        }
        int held = store.locksOf(session).values().stream()
                .mapToInt(Integer::intValue)
                .sum();
        return held + key.length() <= MOST_LOCKED_CHARACTERS
                ? null
                : new Refusal(
                        Refusal.Code.TOO_LARGE,
                        "the keys that one session holds may have %d characters in all"
                                .formatted(MOST_LOCKED_CHARACTERS));
    }

    private void write(KvOperation operation, long lockIndex, @Nullable String holder) {
        KvEntry entry = new KvEntry(operation.key(), operation.value(), operation.flags(), lockIndex, holder);
        if (!entry.equals(store.entries().get(entry.key()))) {
            store = store.with(entry);
            written.put(entry.key(), entry);
        }
        note(operation, entry);
    }

    private void delete(String key) {
        written.remove(key);
        if (original.entries().containsKey(key)) {
            deleted.add(key);
        }
        store = store.without(key);
    }

    private void deleteTree(String prefix) {
        written.keySet().removeIf(key -> key.startsWith(prefix));
        if (original.startingWith(prefix).iterator().hasNext()) {
            deletedTrees.add(prefix);
        }
        store = store.withoutTree(prefix);
    }

    private void note(KvOperation operation, KvEntry entry) {
        String key = entry.key();
        boolean changed = written.containsKey(key);
        boolean created = changed
                && (!original.entries().containsKey(key)
                        || deleted.contains(key)
                        || deletedTrees.stream().anyMatch(key::startsWith));
        findings.add(new Finding(operation.verb(), entry, changed, created));
    }

    private static Refusal missing(String key) {
        return conflict("key \"%s\" doesn't exist".formatted(key));
    }

    private static Refusal conflict(String message) {
        return new Refusal(Refusal.Code.CONFLICT, message);
    }
}
