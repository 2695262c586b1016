package muster.http.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.Optional;
import muster.http.json.Json;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.journal.Entry;
import muster.protocol.kv.KvEntry;
import muster.protocol.kv.KvEvent;
import muster.protocol.kv.Session;

/** The values that one key has had, and its deletions. */
final class KeyHistory implements Page.Writer {
    private final Past past;
    private final String key;

    KeyHistory(Past past, String key) {
        this.past = past;
        this.key = key;
    }

    /** Whether the entry names the key, or deletes a tree in which it would be. */
    static boolean bearsOn(Entry entry, String key) {
        if (entry.event() instanceof KvEvent.SessionEnded ended) {
            return ended.held().contains(key);
        }
        return entry.event() instanceof KvEvent.KeysChanged changed
                && (changed.deleted().contains(key)
                        || changed.deletedTrees().stream().anyMatch(key::startsWith)
                        || changed.written().stream()
                                .anyMatch(written -> written.key().equals(key)));
    }

    Search search(long last) {
        return Search.backFrom(last).withAny(Term.bearingOnKey(key));
    }

    @Override
    public void write(Entry entry, Page page) {
        if (!bearsOn(entry, key)) {
            return;
        }
        Optional<KvEntry> written = writtenBy(entry);
        if (written.isPresent()) {
            page.add(heading(entry, false)
                    .put("Value", written.get().value().toBase64())
                    .put(
                            "Flags",
                            new BigInteger(Long.toUnsignedString(written.get().flags())))
                    .put("Session", written.get().session()));
        } else if (removes(entry) && existedBefore(entry)) {
            page.add(heading(entry, true).putNull("Value").put("Flags", 0).putNull("Session"));
        }
    }

    private static ObjectNode heading(Entry entry, boolean deleted) {
        return Json.object()
                .put("Index", entry.index())
                .put("Time", Json.time(entry.time()))
                .put("Actor", entry.actor())
                .put("Deleted", deleted);
    }

    private Optional<KvEntry> writtenBy(Entry entry) {
        return entry.event() instanceof KvEvent.KeysChanged changed
                ? changed.written().stream()
                        .filter(written -> written.key().equals(key))
                        .reduce((earlier, later) -> later)
                : Optional.empty();
    }

    /** Whether the key is gone after an entry that bears on it. Only a session's creation says what its end does. */
    private boolean removes(Entry entry) {
        if (entry.event() instanceof KvEvent.SessionEnded ended) {
            Search creation = Search.backFrom(entry.index()).with(Term.session(ended.id()));
            return past.first(creation, KvEvent.SessionCreated.class)
                    .map(created ->
                            ((KvEvent.SessionCreated) created.event()).session().behavior())
                    .filter(Session.Behavior.DELETE::equals)
                    .isPresent();
        }
        return writtenBy(entry).isEmpty();
    }

    /** The deletion of a tree does not say which keys were in it. */
    private boolean existedBefore(Entry deletion) {
        if (!(deletion.event() instanceof KvEvent.KeysChanged changed)
                || changed.deleted().contains(key)) {
            return true;
        }
        return past.first(search(deletion.index() - 1), entry -> bearsOn(entry, key))
                .filter(earlier -> !removes(earlier))
                .isPresent();
    }
}
